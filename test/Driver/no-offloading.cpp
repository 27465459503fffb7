// A file without device code compiles as it would with Clang.
// RUN: offloadcc %s -o %t && %t | FileCheck %s
// RUN: offloadcc++ -std=c++20 %s -o %t && %t | FileCheck %s
// RUN: offloadcc -S %s -o - | FileCheck %s --check-prefix=ASSEMBLY
// CHECK: caught plain
// ASSEMBLY: main:
#include <iostream>
#include <stdexcept>

int main() {
  try {
    throw std::runtime_error("plain");
  } catch (const std::exception &error) {
    std::cout << "caught " << error.what() << '\n';
  }
}
