#include "openmp/Deputy.h"

#include <semaphore.h>
#include <thread>
#include <unistd.h>

namespace offloadcc::runtime {
namespace {

struct Deputy {
  const pid_t Process = getpid();
  const std::function<void()> *Work = nullptr;
  sem_t Given, Done;

  Deputy() {
    sem_init(&Given, 0, 0);
    sem_init(&Done, 0, 0);
  }
};

void await(sem_t &Semaphore) {
  // A signal's handler interrupts the wait.
  while (sem_wait(&Semaphore) != 0) {
  }
}

} // namespace

void runOnDeputy(const std::function<void()> &Work) {
  // A further `fork` leaves the deputy behind too.
  static Deputy *Current;
  if (!Current || Current->Process != getpid()) {
    Current = new Deputy;
    std::thread([Self = Current] {
      for (;;) {
        await(Self->Given);
        (*Self->Work)();
        sem_post(&Self->Done);
      }
    }).detach();
  }
  Current->Work = &Work;
  sem_post(&Current->Given);
  await(Current->Done);
}

} // namespace offloadcc::runtime
