#ifndef OFFLOADCC_TEST_STANDINCUDA_MODULES_H
#define OFFLOADCC_TEST_STANDINCUDA_MODULES_H

#include "Grid.h"
#include "StandIn.h"

struct CUfunc_st {
  void (*Run)(void **Arguments);
  offloadcc::runtime::cuda::ThreadView *View;
  /// Those of the parameters, and then zero.
  const size_t *Sizes;
};

#endif
