#ifndef OFFLOADCC_IR_TYPE_H
#define OFFLOADCC_IR_TYPE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <compare>
#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace offloadcc {

/// Where a pointer points, and with that how it is represented.
enum class Space : uint8_t {
  Unknown,  ///< Not inferred, or only ever null.
  Private,  ///< A variable of one thread.
  Outer,    ///< The device's copy of host data.
  Constant, ///< A constant table in the device code.
  Shared,   ///< A variable of one group of threads.
  Host,     ///< Outer, but held as the host's address.
  Tagged,   ///< A host address, or any other with its space in the top bits.
};
llvm::StringRef spaceName(Space S);

/// How a value differs between neighbouring iterations of a map.
struct Shape {
  enum Kind : uint8_t {
    Unknown,
    Invariant, ///< Uniform, and no loop inside the iteration changes it.
    Uniform,   ///< The same in all lanes that are active.
    Linear,    ///< Grows by Stride from lane to lane; bytes, for a pointer.
    Varying,
  };
  Kind K = Unknown;
  int64_t Stride = 0;

  bool isUniform() const { return K != Linear && K != Varying; }
  bool operator==(const Shape &) const = default;
  /// The lattice: a greater shape says less about a value.
  auto operator<=>(const Shape &Other) const {
    return std::pair(height(), Stride) <=>
           std::pair(Other.height(), Other.Stride);
  }
  int height() const {
    return K == Varying   ? 4
           : K == Linear  ? 3
           : K == Uniform ? 2
                          : K == Invariant;
  }
};
llvm::StringRef shapeName(Shape::Kind K);

struct Type;
struct Field {
  std::string Name;
  const Type *Ty;
  uint64_t Offset;
  /// Its bytes hold bit-fields.
  bool BitFields = false;
  /// The author does not name it, so messages leave it out. It is a base, a
  /// part of a complex number, or a library's own.
  bool Implicit = false;
  /// It points into memory that belongs to its record alone, as a vector's
  /// elements do. The first such field points to the start.
  bool Owns = false;
  /// It points to an array that lies in no struct or variable, and that no
  /// other such field of its record does.
  bool Separate = false;
};

/// Types are interned, so equal types are the same object. Spaces and shapes
/// are qualifiers: they sit on the scalars inside a type, and a record with
/// qualified fields is a variant of the plain one.
struct Type {
  enum Kind : uint8_t {
    Void,
    Bool,
    Int,
    Float,
    Pointer,
    Array,
    Record,
    Vector
  };
  Kind K = Void;
  unsigned Bits = 0;
  bool Signed = false;
  Space In = Space::Unknown;
  Shape Lanes;
  const Type *Element = nullptr; ///< Of a pointer, array or vector.
  uint64_t Count = 0;
  uint64_t Size = 0;
  uint64_t Align = 1;
  std::string Name;
  std::vector<Field> Fields;
  bool Union = false;
  bool Closure = false; ///< Its fields are what a lambda captures.
  bool Complex = false;
  bool Supplied = false; ///< Support code declares it.
  bool Nameless = false; ///< The frontend has made up its name.
  bool HasPointers = false;
  const Type *Plain = nullptr; ///< The same type with no qualifier anywhere.

  bool isVoid() const { return K == Void; }
  bool isBool() const { return K == Bool; }
  bool isInt() const { return K == Int; }
  bool isFloat() const { return K == Float; }
  bool isPointer() const { return K == Pointer; }
  bool isArray() const { return K == Array; }
  bool isRecord() const { return K == Record; }
  bool isVector() const { return K == Vector; }
  bool isAggregate() const { return isArray() || isRecord(); }
  bool isPointerTo(Space S) const { return isPointer() && In == S; }
  bool isLocalPointer() const {
    return isPointerTo(Space::Private) || isPointerTo(Space::Shared);
  }
  /// Whether this is a pointer that is held as a 64-bit integer.
  bool isAddress() const {
    return isPointerTo(Space::Host) || isPointerTo(Space::Tagged);
  }
  /// The number of fields or elements.
  uint64_t members() const { return isRecord() ? Fields.size() : Count; }
  /// The type of a field or an element.
  const Type *member(uint64_t I) const {
    return isRecord() ? Fields[I].Ty : Element;
  }
};

/// As in `void`, `bool`, `u8` and `f64`.
std::string shortName(const Type *Scalar);

class TypeTable {
public:
  const Type *voidType() { return intern(Type()); }
  const Type *boolType();
  const Type *intType(unsigned Bits, bool Signed);
  const Type *i32() { return intType(32, true); }
  const Type *i64() { return intType(64, true); }
  const Type *u64() { return intType(64, false); }
  const Type *byte() { return intType(8, false); }
  /// 80 bits stands for `long double`.
  const Type *floatType(unsigned Bits);
  const Type *pointer(const Type *Element, Space In = Space::Unknown,
                      Shape Lanes = {});
  const Type *array(const Type *Element, uint64_t Count);
  const Type *vector(const Type *Element, uint64_t Count);
  const Type *withShape(const Type *Scalar, Shape Lanes);

  /// A record is made empty and then defined, so that it can point to itself.
  Type *declareRecord(llvm::StringRef Name);
  static void defineRecord(Type *Record, std::vector<Field> Fields,
                           uint64_t Size, uint64_t Align);
  /// A record laid out as C would do it. The fields' offsets are ignored.
  Type *naturalRecord(llvm::StringRef Name, std::vector<Field> Fields);
  const Type *variant(const Type *Record, llvm::ArrayRef<const Type *> Fields);
  /// An aggregate with the type of one field, or of all elements, replaced.
  const Type *withMember(const Type *Aggregate, uint64_t I, const Type *Member);

  /// Replaces each scalar inside T. Pointers are not followed.
  const Type *mapScalars(const Type *T,
                         llvm::function_ref<const Type *(const Type *)> F);
  /// The same over two variants of one type.
  const Type *
  zipScalars(const Type *A, const Type *B,
             llvm::function_ref<const Type *(const Type *, const Type *)> F);
  /// T with every pointer in it held as a Host or Tagged address.
  const Type *withAddresses(const Type *T, Space S);
  /// What lies in memory behind a pointer. Only a pointer to private or shared
  /// memory states this itself; in other memory all pointers are addresses.
  const Type *pointee(const Type *Pointer);

private:
  const Type *intern(Type T);

  using Key = std::tuple<Type::Kind, unsigned, bool, Space, Shape, const Type *,
                         uint64_t>;
  std::deque<Type> Storage;
  std::map<Key, const Type *> Interned;
  std::map<std::vector<const Type *>, const Type *> Variants;
};

} // namespace offloadcc

#endif
