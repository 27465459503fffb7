# shellcheck shell=sh
# Each option and variable of release 0.1. It needs $stand_in, the library that stands in for CUDA.
set -eux
: "${stand_in:?}"

offloadcc --help | grep -q usage
offloadcc --version | grep -q '^offloadcc [0-9]'
offloadcc --emit-source=cpu_serial --offload-math=exact ../scale.c | grep -q 'void scale('
offloadcc --emit-host --offload-targets=opencl ../scale.c | grep -q offloadcc_variant
offloadcc --emit-ir --offload-targets=opencl ../scale.c -o scale.ir
for split in auto per_kernel per_source off; do
  offloadcc --offload-split=$split --print-libs | grep -q -e -loffloadcc
done
offloadcc --offload-targets=cpu_serial,cuda --offload-math=vector --offload-simd-macro=LOOP \
  --offload-context=cpu_serial --offload-constant-limit=1024 --offload-compile-options=cuda=-DA \
  --offload-link-options=cuda=-DB --rocm-path=absent --save-temps -Rpass=offload \
  ../main.c ../scale.c -o all 2>remarks
grep -q remark remarks
test -s scale.cu
offloadcc --list-images all | grep -q 'link-options: -DB'
offloadcc -c --offload-targets=opencl --offload-arch=spirv64 ../scale.c -o ahead.o
offloadcc --list-images ahead.o | grep -q 'format: spirv'

offloadcc-opt --check --serialise-maps scale.ir | grep -q '(loop'
offloadcc-opt --devirtualise --check-spaces --serialise-inner-maps --check-maps --parallelise \
  --vector-bytes=16 --remarks scale.ir 2>&1 | grep -q vectorised
offloadcc-opt --check --lower-maps --split-launches --add-transfers --prune-transfers --duplicate \
  --lower-addresses scale.ir | grep -q '(launch'
offloadcc-opt --offload-plugin=printf/printf.so --plan=printf --json scale.ir -o scale.json
offloadcc-opt --emit-source scale.json | grep -q scale_launch1

export OFFLOADCC_TARGET=cuda:0 OFFLOADCC_CUDA_DRIVER="$stand_in" OFFLOADCC_NVRTC="$stand_in"
OFFLOADCC_TRACE=new.json OFFLOADCC_SUMMARY=1 OFFLOADCC_CACHE=new-cache OFFLOADCC_CACHE_SIZE=1M \
  OFFLOADCC_CAPTURE=capture OFFLOADCC_CAPTURE_CALL='scale#1' OFFLOADCC_CUDA_OPTIONS=-DAT_RUN_TIME \
  ./all 2>summary | grep -qx 'last 12'
grep -q scale.c:5 summary
grep -q -e -DAT_RUN_TIME new-cache/*
offloadcc-replay capture ./all --target=cpu_serial --tolerance=1e-6 --floats

# A variable that is read refuses a bad value.
OFFLOADCC_CACHE_SIZE=wrong ./all 2>&1 | grep -q "OFFLOADCC_CACHE_SIZE is 'wrong'"
OFFLOADCC_IMAGE_FORMAT=cubin ./all 2>&1 | grep -q "OFFLOADCC_IMAGE_FORMAT is 'cubin'"
OFFLOADCC_TARGET=opencl OFFLOADCC_OPENCL_OPTIONS=-wrong ./glue 2>&1 | grep -q 'error.*-wrong\|option'
echo 'int f(int n) { return n ? f(n - 1) : 0; } int main(int n, char **v) { __blockingoffload { n = f(n); } }' |
  offloadcc --offload-targets=cuda -xc - -o recursive
OFFLOADCC_CUDA_STACK=wrong ./recursive 2>&1 | grep -q "OFFLOADCC_CUDA_STACK is 'wrong'"
