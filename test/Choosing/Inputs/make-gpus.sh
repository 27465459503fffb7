#!/bin/sh
# Builds gpus.c as the OpenCL loader of a folder, in front of a renamed copy of the real one.
set -e
mkdir -p "$1"
LC_ALL=C sed 's/libOpenCL\.so\.1/libOpenCL.so.9/g' "$(clang -print-file-name=libOpenCL.so.1)" \
  >"$1/libOpenCL.so.9"
clang -shared -fPIC "$(dirname "$0")/gpus.c" "$1/libOpenCL.so.9" -lm -o "$1/libOpenCL.so.1"
