#include "openmp/Deputy.h"

#include "process/OwnThread.h"

#include <optional>
#include <semaphore.h>
#include <unistd.h>

namespace offloadcc::runtime {
namespace {

void await(sem_t &Semaphore) {
  // A signal's handler interrupts the wait.
  while (sem_wait(&Semaphore) != 0) {
  }
}

struct Deputy {
  const pid_t Process = getpid();
  const std::function<void()> *Work = nullptr;
  sem_t Given, Done;
  std::optional<OwnThread> Thread;

  Deputy() {
    sem_init(&Given, 0, 0);
    sem_init(&Done, 0, 0);
    Thread.emplace([this] {
      for (;;) {
        await(Given);
        (*Work)();
        sem_post(&Done);
      }
    });
  }
};

} // namespace

void runOnDeputy(const std::function<void()> &Work) {
  // A further `fork` leaves the deputy behind too.
  static Deputy *Current;
  if (!Current || Current->Process != getpid())
    Current = new Deputy;
  Current->Work = &Work;
  sem_post(&Current->Given);
  await(Current->Done);
}

} // namespace offloadcc::runtime
