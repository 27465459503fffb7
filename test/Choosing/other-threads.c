// What another thread installs while a driver runs stays. A signal that comes meanwhile goes to
// the program's handler, and no child of the driver's does.
// That holds for a handler in a library which that thread opens meanwhile, too.
// RUN: echo 'void ignore(int number) {}' | clang-22 -x c -shared - -o %t.so
// RUN: %make-gpus && offloadcc -O2 -rdynamic -DLIBRARY='"%t.so"' %s -o %t
// RUN: %with-gpus RUDE=1 POCL_KERNEL_CACHE=0 %t
#include <assert.h>
#include <dlfcn.h>
#include <liboffload>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static sem_t asked, done;
static volatile sig_atomic_t received, children;

static void count(int number) { ++*(number == SIGCHLD ? &children : &received); }

// The loader calls this once it has replaced the handlers.
void interfere(const char *call) {
  if (strcmp(call, "clBuildProgram"))
    return;
  sem_post(&asked);
  sem_wait(&done);
}

static void *install(void *unused) {
  sem_wait(&asked);
  signal(SIGHUP, count);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGUSR2, dlsym(dlopen(LIBRARY, RTLD_NOW), "ignore"));
  kill(getpid(), SIGUSR1);
  sem_post(&done);
  return 0;
}

int main(void) {
  signal(SIGUSR1, count);
  signal(SIGCHLD, count);
  sigset_t all, usual;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &usual);
  pthread_t other;
  pthread_create(&other, 0, install, 0);
  pthread_sigmask(SIG_SETMASK, &usual, 0);

  int x = 1;
  __blockingoffload { x++; }
  assert(x == 2 && received == 1 && children == 0);
  raise(SIGUSR2);
  assert(signal(SIGHUP, SIG_DFL) == count);
  assert(signal(SIGPIPE, SIG_DFL) == SIG_IGN);
  assert(signal(SIGILL, SIG_DFL) == SIG_DFL);
}
