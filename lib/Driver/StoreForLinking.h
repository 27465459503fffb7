#ifndef OFFLOADCC_LIB_DRIVER_STOREFORLINKING_H
#define OFFLOADCC_LIB_DRIVER_STOREFORLINKING_H

#include "Options.h"
#include "Toolchain.h"
#include "offloadcc/Frontend/Frontend.h"
#include "offloadcc/Link/OpenEntries.h"

namespace offloadcc {

/// Those of the unit's entries that other files have a part in. Prints the
/// errors that no link can mend.
OpenEntries openEntriesOf(const TranslationUnit &Unit, bool TargetsAreNamed,
                          DiagnosticPrinter &Printer);

/// Packs the unit's library and open entries. `Folder` is where it is compiled,
/// if debug information is wanted.
ForLinking storeForLinking(const TranslationUnit &Unit, const OpenEntries &Open,
                           llvm::StringRef Source, llvm::StringRef Folder,
                           const Options &Given, const Toolchain &Tools);

/// Leaves the unit with the entries and callees that can be built now.
void removeIncompleteEntries(TranslationUnit &Unit, const OpenEntries &Open);

/// C for the glue, by which the link step can replace the extensible entries.
std::string replaceableEntries(const TranslationUnit &Unit,
                               const OpenEntries &Open);

} // namespace offloadcc

#endif
