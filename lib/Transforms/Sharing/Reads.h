// Rewriting the places that code reads, as opposed to those that it only names.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_READS_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_READS_H

#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// Replaces each place that E reads by what F gives, unless that is null.
const Expr *rewriteReads(Builder &B, const Expr *E, ExprRewriter F);
void rewriteAllReads(Builder &B, Block &Body, ExprRewriter F);
/// The same for the pointers and indices that lead to a place.
const Expr *rewriteReadsBelow(Builder &B, const Expr *Place, ExprRewriter F);

/// What a pointer points to. For a choice of pointers, that is a choice of
/// values.
const Expr *pointee(Builder &B, const Expr *Pointer);

/// Whether evaluating E changes nothing, through calls either.
bool onlyReads(const Expr *E);

/// Whether G is a variable, or a constant whose pointers may lead to one.
bool mayChange(const Global *G);

/// One condition and then another, unless the first has that already. Here and
/// below, null stands for a condition that always holds.
const Expr *both(Builder &B, const Expr *First, const Expr *Then);

/// One condition or else another. Either may be null, and is then left out.
const Expr *either(Builder &B, const Expr *First, const Expr *Then);

/// `After`, and then that evaluating E follows no null pointer and does not
/// divide by zero.
const Expr *whenReadable(Builder &B, const Expr *E,
                         const Expr *After = nullptr);

/// Assigns, unless that would follow a null pointer. The iteration itself may
/// well test for that before it needs the object.
void assignIfReadable(Builder &B, const Expr *Place, const Expr *Value);

/// Turns `where = c ? i : where` into `if (c) where = i`, whose store shows
/// that the value changes. An element that an index chooses is left alone.
void branchAroundKeptValues(Builder &B, Block &Body);

/// Where Body reads through the result of a function like `std::max`, calls a
/// copy that returns the value. A choice between two pointers would keep both
/// objects in memory.
void chooseByValue(Builder &B, Block &Body);

} // namespace offloadcc

#endif
