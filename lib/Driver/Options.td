// The driver's own options, and their text in --help. Clang reads all others.

include "llvm/Option/OptParser.td"

// Each option is matched with and without a value, so that a value that is
// missing or unwanted is our error and not Clang's.
multiclass Valued<string name, string value, string help> {
  def NAME : Joined<["--"], name # "=">, MetaVarName<value>, HelpText<help>;
  def : Flag<["--"], name>, Alias<!cast<Option>(NAME)>;
}
multiclass Plain<string name, string help> {
  def NAME : Joined<["--"], name # "=">;
  def : Flag<["--"], name>, Alias<!cast<Option>(NAME)>, HelpText<help>;
}

defm targets : Valued<"offload-targets", "A,B", "build for these targets">;
defm arch : Valued<"offload-arch", "A,B",
  "also compile ahead of time, for sm_90, gfx90a and\n"
  "the like, spirv64, or opencl[:DEVICE]">;
defm split : Valued<"offload-split", "auto|per_kernel|per_source|off",
  "how kernels are grouped into images">;
defm compile_options : Valued<"offload-compile-options", "TARGET=OPTIONS",
  "pass these to the compiler of a target's code">;
defm link_options : Valued<"offload-link-options", "TARGET=OPTIONS",
  "pass these to the linker of a target's code">;
defm plugin : Valued<"offload-plugin", "FILE", "load a target plugin">;
defm math : Valued<"offload-math", "vector|exact",
  "allow FMA and vector math (default), or keep the\n"
  "bits of the scalar program on a CPU">;
defm simd_macro : Valued<"offload-simd-macro", "NAME",
  "loops that this macro writes are independent">;
defm trust_maps : Plain<"offload-trust-maps",
  "take the file's maps as independent, untested">;
defm parallel : Plain<"offload-parallel",
  "offload OpenMP loops and parallel algorithms">;
defm context : Valued<"offload-context", "cpu_serial",
  "every target reads the context guards as the\nhost does">;
defm constant_limit : Valued<"offload-constant-limit", "BYTES",
  "the constant tables that a GPU's source may hold">;
defm emit_source : Valued<"emit-source", "TARGET",
  "write one target's source, and stop">;
defm emit_host : Plain<"emit-host", "write the host glue, and stop">;
defm emit_ir : Plain<"emit-ir", "write the IR, and stop">;
defm list_images : Plain<"list-images",
  "describe the device code in the files">;
defm print_libs : Plain<"print-libs", "print the flags that link our objects">;
defm help : Plain<"help", "print this text">;
defm version : Plain<"version", "print the version">;
def save_temps : Flag<["--", "-"], "save-temps">,
  HelpText<"keep every intermediate file, beside the output">;
def : Joined<["--", "-"], "save-temps=">, Alias<save_temps>;
def remarks : Flag<["-"], "Rpass=offload">,
  HelpText<"remark on duplicates, tags and vectorisation">;
def rocm_path : Joined<["--"], "rocm-path=">, MetaVarName<"DIR">,
  HelpText<"where AMD's device libraries are">;
def rocm_other : Joined<["--"], "rocm-">;
// Clang has options that start so, which mean something else.
def reserved : Joined<["--"], "offload-">;
