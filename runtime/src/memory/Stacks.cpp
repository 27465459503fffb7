#include "memory/Stacks.h"

#include <cstring>
#include <mutex>
#include <pthread.h>
#include <sys/auxv.h>

namespace offloadcc::runtime {

static std::mutex StacksLock;
static constinit thread_local Span OwnStack;

static std::vector<Span> &stacks() {
  static auto *const Instance = new std::vector<Span>;
  return *Instance;
}

static void publishUntilThreadEnds() {
  // A thread_local with a destructor could not be used from later destructors.
  static const pthread_key_t Key = [] {
    pthread_key_t Created = 0;
    pthread_key_create(&Created, [](void *) {
      const std::scoped_lock Guard(StacksLock);
      std::erase_if(stacks(), [](const Span &Stack) {
        return Stack.Begin == OwnStack.Begin;
      });
    });
    return Created;
  }();
  pthread_setspecific(Key, &OwnStack);
  const std::scoped_lock Guard(StacksLock);
  stacks().push_back({OwnStack.Begin, OwnStack.End, Span::MayFault});
  sortSpans(stacks());
}

Span ownStack() {
  pthread_attr_t Attributes;
  if (OwnStack.End || pthread_getattr_np(pthread_self(), &Attributes) != 0)
    return OwnStack;
  void *Begin = nullptr;
  size_t Size = 0;
  pthread_attr_getstack(&Attributes, &Begin, &Size);
  pthread_attr_destroy(&Attributes);
  OwnStack = {toAddress(Begin), toAddress(Begin) + Size};

  // Only the main thread has its descriptor elsewhere than on top of its stack.
  // Descriptors link all threads, so a scan must stop short of them.
  const uint64_t Descriptor = pthread_self();
  if (OwnStack.contains(Descriptor)) {
    OwnStack.End = Descriptor - 1;
    publishUntilThreadEnds();
  } else if (mainStackEnd() > OwnStack.End) {
    OwnStack.End = mainStackEnd();
  }
  return OwnStack;
}

std::vector<Span> threadStacks() {
  const std::scoped_lock Guard(StacksLock);
  return stacks();
}

uint64_t mainStackEnd() {
  // The kernel puts the program's file name last.
  static const uint64_t End = [] {
    const char *Name = toPointer<char>(getauxval(AT_EXECFN));
    return Name ? toAddress(Name) + std::strlen(Name) + 1 : 0;
  }();
  return End;
}

} // namespace offloadcc::runtime
