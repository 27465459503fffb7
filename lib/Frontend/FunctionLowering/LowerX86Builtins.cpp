// The builtins behind the common intrinsics of SSE and AVX, and the
// instructions that libraries write as assembly, element by element. Most of
// them treat each 128 bits of a vector by themselves. Those whose result
// depends on the processor, such as `rsqrtps`, are not here.

#include "FunctionLowering.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Builds one element of a builtin's result at a time.
struct X86Call {
  using Elements = SmallVector<const Expr *>;

  /// Where element I of the result comes from, among those of the first two
  /// arguments. Past their end it is zero.
  std::optional<unsigned> source(unsigned I) const {
    unsigned Count = X.size(), Start = I - (I % Group);
    auto Field = [&](unsigned At, unsigned Width) {
      return Immediate >> (At * Width % 8) & ((1U << Width) - 1);
    };
    if (is("shufps pshufd vpermilps"))
      return Start + Field(I, 2) + (Y.size() > 1 && I % 4 >= 2 ? Count : 0);
    if (is("shufpd vpermilpd"))
      return Start + Field(I, 1) + (Y.size() > 1 && I % 2 == 1 ? Count : 0);
    if (is("permdf permdi"))
      return I - (I % 4) + Field(I, 2);
    if (is("blendps blendpd pblendd pblendw"))
      return I + (Field(I, 1) * Count);
    if (is("vperm2f128_* permti"))
      return (Field(I / Group, 4) & 0xb) * Group + (I % Group);
    if (is("vextractf128_* extract128i"))
      return (Field(0, 1) * Group) + I;
    if (is("vinsertf128_* insert128i"))
      return I / Group == Field(0, 1) ? Count + (I % Group) : I;
    if (is("vec_ext_*"))
      return Immediate % Count;
    if (is("vec_set_*"))
      return I == Immediate % Count ? Count : I;
    return std::nullopt;
  }

  /// The low three bits of a predicate say what to test. The next one inverts
  /// the answer for a NaN.
  const Expr *compare(unsigned Predicate, const Expr *A, const Expr *C) {
    const Expr *Unordered =
        B.binary(Op::LogicalOr, B.binary(Op::Ne, A, A), B.binary(Op::Ne, C, C));
    constexpr Op Tests[] = {Op::Eq, Op::Lt, Op::Le};
    const Expr *Holds = Predicate % 4 < 3 ? B.binary(Tests[Predicate % 4], A, C)
                                          : B.boolean(false);
    if ((Predicate % 4 == 3) != ((Predicate & 8) != 0))
      Holds = B.binary(Op::LogicalOr, Holds, Unordered);
    const Type *Bits = B.Types.intType(A->Ty->Bits, true);
    bool Inverts = Predicate & 4;
    return B.make(Op::Bitcast, A->Ty,
                  B.select(Holds, B.integer(Bits, Inverts ? 0 : -1),
                           B.integer(Bits, Inverts ? -1 : 0)));
  }

  const Expr *hasSign(const Expr *A) {
    const Type *Bits = B.Types.intType(A->Ty->Bits, true);
    A = A->Ty->isFloat() ? B.make(Op::Bitcast, Bits, A) : B.cast(A, Bits);
    return B.binary(Op::Lt, A, B.zero(Bits));
  }

  /// A count that is too large shifts all bits out.
  const Expr *shifted(const Expr *A) {
    bool KeepsSign = is("psra*");
    unsigned Width = A->Ty->Bits;
    const Type *Wide = B.Types.intType(std::max(Width, 32U), KeepsSign);
    A = B.cast(B.cast(A, B.Types.intType(Width, KeepsSign)), Wide);
    const Expr *Count = B.cast(Y[0], B.Types.intType(32, false));
    auto By = [&](const Expr *Bits) {
      return B.binary(is("psll*") ? Op::Shl : Op::Shr, A, B.cast(Bits, Wide));
    };
    return B.select(B.binary(Op::Lt, Count, B.integer(Count->Ty, Width)),
                    By(Count), KeepsSign ? By(B.i64(Width - 1)) : B.zero(Wide));
  }

  /// What does not fit becomes the least integer.
  const Expr *toInteger(const Expr *A) {
    A = B.named(Op::Math, is("cvtt*") ? "trunc" : "rint", A->Ty, A);
    const Expr *Fits = B.binary(Op::Lt, B.named(Op::Math, "fabs", A->Ty, A),
                                B.real(A->Ty, APFloat(0x1p31)));
    return B.select(Fits, B.cast(A, B.Types.i32()),
                    B.integer(B.Types.i32(), INT32_MIN));
  }

  const Expr *sum(Op K, const Expr *A, const Expr *C) {
    const Type *Ty =
        A->Ty->isFloat() ? A->Ty : B.Types.intType(A->Ty->Bits, false);
    return B.binary(K, B.cast(A, Ty), B.cast(C, Ty));
  }

  /// Null if the builtin is not known.
  const Expr *element(unsigned I) {
    if (std::optional<unsigned> From = source(I))
      return *From < X.size()              ? X[*From]
             : *From - X.size() < Y.size() ? Y[*From - X.size()]
                                           : B.i64(0);
    if (is("cvtps2dq cvtpd2dq cvttps2dq cvttpd2dq cvtpd2ps"))
      return I >= X.size() ? B.i64(0) : is("cvtpd2ps") ? X[I] : toInteger(X[I]);
    if (is("movmskps movmskpd pmovmskb")) {
      const Expr *Mask = B.zero(B.Types.i64());
      for (auto [At, A] : enumerate(X))
        Mask =
            B.binary(Op::Or, Mask,
                     B.select(hasSign(A), B.i64(int64_t{1} << At), B.i64(0)));
      return Mask;
    }
    if (is("minps minpd minss minsd maxps maxpd maxss maxsd"))
      return I != 0 && is("mins* maxs*")
                 ? X[I]
                 : B.select(B.binary(is("min*") ? Op::Lt : Op::Gt, X[I], Y[I]),
                            X[I], Y[I]);
    if (is("fmadd231ps fmadd231pd"))
      return B.named(Op::Math, "fma", X[I]->Ty, {Y[I], Z[I], X[I]});
    if (is("cmpps cmppd"))
      return compare(Immediate, X[I], Y[I]);
    for (auto [Predicate, Word] : enumerate(ArrayRef<StringRef>{
             "eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord"}))
      if (is(("cmp" + Word + "p*").str()))
        return compare(Predicate, X[I], Y[I]);
    if (is("blendvps blendvpd pblendvb"))
      return B.select(hasSign(Z[I]), Y[I], X[I]);
    if (is("addsubps addsubpd"))
      return sum(I % 2 == 0 ? Op::Sub : Op::Add, X[I], Y[I]);
    if (is("haddps haddpd hsubps hsubpd phaddd phsubd")) {
      const Elements &From = I % Group < Group / 2 ? X : Y;
      unsigned At = I - (I % Group) + (2 * I % Group);
      return sum(is("hadd* phadd*") ? Op::Add : Op::Sub, From[At],
                 From[At + 1]);
    }
    if (is("psllwi pslldi psllqi psrlwi psrldi psrlqi psrawi psradi"))
      return shifted(X[I]);
    if (is("pmuludq")) {
      auto Wide = [&](const Elements &From) {
        return B.cast(B.cast(From[size_t{2} * I], B.Types.intType(32, false)),
                      B.Types.u64());
      };
      return B.binary(Op::Mul, Wide(X), Wide(Y));
    }
    if (!is("roundps roundpd"))
      return nullptr;
    constexpr StringLiteral Modes[] = {"rint", "floor", "ceil", "trunc"};
    return B.named(Op::Math, Modes[Immediate & 4 ? 0 : Immediate % 4], X[I]->Ty,
                   X[I]);
  }

  /// Whether the name is in a list, where `*` stands for any ending.
  bool is(StringRef List) const {
    return any_of(split(List, ' '), [&](StringRef Word) {
      return Word.consume_back("*") ? Name.starts_with(Word) : Name == Word;
    });
  }

  Builder &B;
  StringRef Name;
  /// The first three arguments. A scalar is one element.
  Elements X, Y, Z;
  /// The last argument, and how many elements make 128 bits.
  unsigned Immediate, Group;
};

} // namespace

const Expr *FunctionLowering::x86Builtin(const clang::CallExpr *E,
                                         StringRef Name) {
  if (E->getNumArgs() == 0 || E->getNumArgs() > 3 ||
      !Unit.isVector(type(E->getArg(0))) || E->getType()->isVoidType())
    return nullptr;
  if (!Name.consume_back("128"))
    Name.consume_back("256");
  if (Name.ends_with("512"))
    return nullptr;
  const Expr *Last = folded(E->getArg(E->getNumArgs() - 1));
  const Type *Ty = type(E);
  const Expr *Result = nullptr;
  Block Effects = B.collect([&] {
    Values Parts[3];
    for (auto [Part, Given] :
         zip(Parts, inOrder(ArrayRef(E->getArgs(), E->getNumArgs()))))
      Part = Unit.isVector(Given->Ty) ? heldElements(Given)
                                      : Values{B.share("x", Given)};
    X86Call Call{B,
                 Name,
                 Parts[0],
                 Parts[1],
                 Parts[2],
                 static_cast<unsigned>(Last ? Last->asInt().value_or(0) : 0),
                 128 / Parts[0][0]->Ty->Bits};
    const Expr *First = Call.element(0);
    if (!First || !Unit.isVector(Ty)) {
      Result = First ? B.cast(First, Ty) : nullptr;
      return;
    }
    // Not all conversions are declared to give the `int`s that they do.
    const Type *Given =
        Name.ends_with("2dq")
            ? type(Context.getVectorType(Context.IntTy, Ty->Size / 4,
                                         clang::VectorKind::Generic))
            : Ty;
    Result = reinterpreted(
        vectorOf(Given, [&](unsigned I) { return Call.element(I); }), Ty);
  });
  if (Result)
    B.emit(std::move(Effects));
  return Result;
}

const Expr *FunctionLowering::flushingMode(const clang::BinaryOperator *E) {
  const auto *Call = dyn_cast<clang::CallExpr>(E->getLHS()->IgnoreParens());
  const clang::FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (E->getOpcode() != clang::BO_And || !Callee || !Callee->getIdentifier() ||
      Callee->getName() != "_mm_getcsr" || Callee->hasBody())
    return nullptr;
  constexpr int64_t FlushingBits = 0x8040;
  const Expr *Mask = folded(E->getRHS());
  if (!Mask || (Mask->asInt().value_or(-1) & ~FlushingBits) != 0)
    return nullptr;
  return B.binary(Op::And,
                  libraryCall("flushing_bits", {}, Mask->Ty, E->getExprLoc()),
                  Mask);
}

/// The numbers of an instruction's operands, from the destination on. Empty
/// unless the text is one word and a list of them.
static SmallVector<unsigned>
operandsOf(ArrayRef<clang::GCCAsmStmt::AsmStringPiece> Pieces) {
  SmallVector<unsigned> Numbers;
  for (auto [I, Piece] : enumerate(drop_begin(Pieces))) {
    if (I % 2 == 0
            ? !Piece.isOperand() || Piece.getModifier()
            : !Piece.isString() || StringRef(Piece.getString()).trim() != ",")
      return {};
    if (Piece.isOperand())
      Numbers.insert(Numbers.begin(), Piece.getOperandNo());
  }
  return Numbers;
}

bool FunctionLowering::assembly(const clang::Stmt *S) {
  const auto *Code = dyn_cast<clang::GCCAsmStmt>(S);
  if (!Code || Code->isAsmGoto() || Code->getNumClobbers() != 0)
    return false;
  SmallVector<const clang::Expr *> Operands(Code->outputs());
  append_range(Operands, Code->inputs());
  if (any_of(Operands, [&](auto *E) { return E->HasSideEffects(Context); }))
    return false;
  // Libraries use these to keep the optimiser from moving code.
  std::string Text = Code->getAsmString();
  if (Text.empty() || (Text[0] == '#' && !StringRef(Text).contains('\n')))
    return Code->getNumPlusOperands() == Code->getNumOutputs();

  SmallVector<clang::GCCAsmStmt::AsmStringPiece> Pieces;
  unsigned Offset = 0;
  if (Code->isSimple() || Code->AnalyzeAsmString(Pieces, Context, Offset) != 0)
    return false;
  StringRef Name = StringRef(Pieces.front().getString()).trim();
  bool IsAvx = Name.consume_front("v"), Fuses = Name.starts_with("fmadd");
  SmallVector<unsigned> Numbers = operandsOf(Pieces);
  if (!is_contained(
          {"minps", "minpd", "maxps", "maxpd", "fmadd231ps", "fmadd231pd"},
          Name) ||
      Code->getNumOutputs() != 1 || Numbers.size() != (IsAvx ? 3 : 2) ||
      Numbers[0] != 0 ||
      ((Fuses || !IsAvx) && !Code->isOutputPlusConstraint(0)))
    return false;
  const Type *Ty = type(Operands[0]);
  const Type *Real = Types.floatType(Name.ends_with("s") ? 32 : 64);
  if (!Unit.isVector(Ty) || Ty->member(0)->Element != Real ||
      any_of(Numbers, [&](unsigned N) {
        return N >= Operands.size() || type(Operands[N]) != Ty;
      }))
    return false;
  Values Parts[3];
  for (auto [Part, N] : zip(Parts, drop_begin(Numbers, IsAvx && !Fuses)))
    Part = heldElements(value(Operands[N]));
  X86Call Call{B, Name, Parts[0], Parts[1], Parts[2], 0, 128 / Real->Bits};
  store(lvalue(Operands[0]),
        vectorOf(Ty, [&](unsigned I) { return Call.element(I); }));
  return true;
}

} // namespace offloadcc
