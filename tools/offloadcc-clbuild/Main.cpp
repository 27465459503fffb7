// Has an installed OpenCL driver build standard input, for --offload-arch. The
// output is the driver's description, a zero, and the binary.

#include "Error.h"
#include "opencl/OpenCLChoice.h"
#include "opencl/OpenCLCompiler.h"
#include "process/DriverCall.h"

#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>
#include <utility>

using namespace offloadcc::runtime;

static cl_device_id deviceNamed(const std::string &Name) {
  std::optional<unsigned> Platform, Index;
  std::istringstream Numbers(
      Name.substr(std::min(Name.find(':'), Name.size())));
  for (unsigned Number = 0; Numbers.ignore() >> Number;)
    Platform = std::exchange(Index, Number);
  return listOpenCLDevices(Platform, Index).front();
}

int main(int Count, char **Arguments) {
  if (Count != 4) {
    std::cerr << "usage: offloadcc-clbuild opencl[[:PLATFORM]:DEVICE] OPTIONS "
                 "OUTPUT < SOURCE\n";
    return 2;
  }
  try {
    callDriver([&] {
      cl_device_id Id = deviceNamed(Arguments[1]);
      const OpenCLCompiler Compiler(createOpenCLContext(Id), Id, Arguments[2]);
      const std::string Binary = binaryOf(Compiler.fromSource(
          std::string(std::istreambuf_iterator<char>(std::cin), {})));
      if (Binary.empty())
        throw Error("the driver of '" + deviceText(Id, CL_DEVICE_NAME) +
                    "' gives no binary");
      std::ofstream Out(Arguments[3], std::ios::binary);
      if (!(Out << driverOf(Id) << '\0' << Binary).flush())
        throw Error("cannot write '" + std::string(Arguments[3]) + "'");
    });
    return 0;
  } catch (const std::exception &Failure) {
    std::cerr << Failure.what() << '\n';
    return 1;
  }
}
