// The Clang headers that the frontend uses, as one precompiled header.

#ifndef OFFLOADCC_LIB_FRONTEND_CLANGHEADERS_H
#define OFFLOADCC_LIB_FRONTEND_CLANGHEADERS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

#endif
