// The compiler's side of the printf target, which runs a program in separate
// memory and narrates on standard error what it does.

#include "offloadcc/Target/Plugin.h"
#include "llvm/ADT/StringExtras.h"

using namespace offloadcc;

namespace {

class PrintfTarget : public Target {
public:
  llvm::StringRef name() const override { return "printf"; }

  /// How many of a map's first iterations are narrated, besides its last.
  std::vector<Property> properties() const override {
    return {{.Name = "shown", .Default = 3, .Least = 0}};
  }

  /// So the maps that are narrated are those that the user wrote.
  bool runsInOrder() const override { return true; }

  void dispatch(Builder &B, const MapToDispatch &Map) const override {
    auto Text = [&](const llvm::Twine &Words) {
      return B.named(Op::Text, Words,
                     B.Types.pointer(B.Types.byte(), Space::Private));
    };
    auto Narrate = [&](llvm::StringRef Event, Builder::Exprs Arguments) {
      B.evaluate(B.named(Op::Native, "offloadcc_narrate_" + Event,
                         B.Types.voidType(), Arguments));
    };
    const Expr *Kind = Text(Map.IsOutermost ? "map" : "inner map");
    const Expr *Place = Text(Map.Loc.File + ":" + llvm::Twine(Map.Loc.Line));
    const Expr *Name = Text(Map.Index);

    Narrate("entry", {Kind, Place, Name, Map.Count,
                      Text(llvm::join(Map.Arguments, ", "))});
    // The device starts one thread, so the loop has no need to stride.
    Variable *Index = B.variable(Map.Index, B.Types.i64());
    B.emitCountedLoop(Index, B.i64(0), Map.Count, B.i64(1), B.collect([&] {
      Narrate("iteration", {Name, B.use(Index), Map.Count,
                            B.i64(Map.Properties.at("shown"))});
      Map.Iteration(B.use(Index));
      Narrate("iteration_end", {});
    }));
    Narrate("exit", {Kind, Place});
  }

  Needs needs() const override {
    return {.Includes = {"narrate.h"}, .Device = "device.c"};
  }
};

} // namespace

OFFLOADCC_PLUGIN(Registry) { Registry.add(std::make_unique<PrintfTarget>()); }
