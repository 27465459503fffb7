#include "MergeTypes.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace offloadcc {
namespace {

class TypeMerger {
public:
  TypeMerger(SetVector<const Type *> Given, TypeTable &Into)
      : All(std::move(Given)), Into(Into) {
    for (size_t I = 0; I < All.size(); ++I) {
      const Type *T = All[I];
      if (T->Element)
        All.insert(T->Element);
      for (const Field &F : T->Fields)
        All.insert(F.Ty);
      if (T->isRecord() && T->Size != 0)
        Defined.try_emplace(T->Name, T);
    }
  }

  DenseMap<const Type *, const Type *> run() {
    // Records can point to each other, so all start alike and are told apart
    // until that finds no more differences.
    size_t Count = 0;
    while (std::exchange(Count, refineClasses()) != Count) {
    }
    Records.resize(Count);
    DenseMap<const Type *, const Type *> Result;
    for (const Type *T : All)
      Result[T] = merged(T);
    return Result;
  }

private:
  struct Merged {
    Type *Record = nullptr;
    bool IsDefined = false;
  };

  const Type *completed(const Type *Record) const {
    return Record->Size != 0 || !Record->Fields.empty() || Record->Nameless
               ? Record
               : Defined.lookup_or(Record->Name, Record);
  }

  void spell(const Type *T, raw_ostream &Out) const {
    if (T->isRecord()) {
      Out << '$' << Classes.lookup(completed(T));
      return;
    }
    Out << static_cast<int>(T->K) << ':' << T->Bits << ':' << T->Signed << ':'
        << T->Count << ' ';
    if (T->Element)
      spell(T->Element, Out);
  }

  size_t refineClasses() {
    StringMap<size_t> ByForm;
    DenseMap<const Type *, size_t> Next;
    for (const Type *T : All) {
      if (!T->isRecord() || completed(T) != T)
        continue;
      std::string Form;
      raw_string_ostream Out(Form);
      Out << T->Name << ' ' << T->Size << ' ' << T->Align << ' ' << T->Union;
      for (const Field &F : T->Fields)
        spell(F.Ty, Out << ';' << F.Name << ' ' << F.Offset << ' ');
      Next[T] = ByForm.try_emplace(Form, ByForm.size()).first->second;
    }
    Classes = std::move(Next);
    return ByForm.size();
  }

  Merged &declared(const Type *T) {
    Merged &Class = Records[Classes.at(completed(T))];
    if (!Class.Record)
      Class.Record = Into.declareRecord(T->Name);
    return Class;
  }

  const Type *mergedRecord(const Type *T) {
    Merged &Class = declared(T);
    if (std::exchange(Class.IsDefined, true))
      return Class.Record;
    std::vector<Field> Fields = T->Fields;
    for (Field &F : Fields)
      F.Ty = merged(F.Ty);
#define RECORD_FLAG(Member, Word) Class.Record->Member = T->Member;
#include "offloadcc/IR/Flags.def"
    TypeTable::defineRecord(Class.Record, std::move(Fields), T->Size, T->Align);
    return Class.Record;
  }

  const Type *merged(const Type *T) {
    switch (T->K) {
    case Type::Void:
      return Into.voidType();
    case Type::Bool:
      return Into.boolType();
    case Type::Int:
      return Into.intType(T->Bits, T->Signed);
    case Type::Float:
      return Into.floatType(T->Bits);
    case Type::Pointer:
      // A record behind a pointer is defined later, since it may hold this one.
      return Into.pointer(T->Element->isRecord() ? declared(T->Element).Record
                                                 : merged(T->Element),
                          T->In);
    case Type::Array:
      return Into.array(merged(T->Element), T->Count);
    case Type::Vector:
      return Into.vector(merged(T->Element), T->Count);
    case Type::Record:
      return mergedRecord(completed(T));
    }
    llvm_unreachable("every kind is handled");
  }

  SetVector<const Type *> All;
  TypeTable &Into;
  DenseMap<StringRef, const Type *> Defined;
  DenseMap<const Type *, size_t> Classes;
  std::vector<Merged> Records;
};

} // namespace

DenseMap<const Type *, const Type *> mergeTypes(SetVector<const Type *> Types,
                                                TypeTable &Into) {
  return TypeMerger(std::move(Types), Into).run();
}

} // namespace offloadcc
