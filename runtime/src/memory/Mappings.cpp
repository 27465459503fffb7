#include "memory/Mappings.h"

#include "memory/Stacks.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <string_view>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace offloadcc::runtime {
namespace {

/// The argument of PROCMAP_QUERY, which Linux has since 6.11.
struct Query {
  static constexpr uint64_t Readable = 1, Writable = 2, OrNext = 0x10;

  uint64_t Size = sizeof(Query), Filter = OrNext, Address = 0;
  uint64_t Begin = 0, End = 0, Access = 0, PageSize = 0, Offset = 0, Inode = 0;
  uint32_t Major = 0, Minor = 0, NameSize = 0, BuildIdSize = 0;
  char *Name = nullptr, *BuildId = nullptr;
};

} // namespace

static Mapping::Kinds kindOf(std::string_view Name) {
  if (Name.empty() || Name.starts_with("[anon"))
    return Mapping::Anonymous;
  if (Name == "[heap]")
    return Mapping::Heap;
  for (const char *Start : {"[", "/dev/nvidia", "/dev/kfd", "/dev/dri/"})
    if (Name.starts_with(Start))
      return Mapping::System;
  return Mapping::File;
}

/// "BEGIN-END ACCESS OFFSET DEVICE INODE NAME"
static Mapping parseLine(std::string_view Line) {
  const auto TakeUpTo = [&](char Separator) {
    const std::string_view Field = Line.substr(0, Line.find(Separator));
    Line.remove_prefix(
        std::min(Line.size(), Line.find_first_not_of(' ', Field.size() + 1)));
    return Field;
  };
  Mapping Parsed{{0, 0, Span::MayFault}};
  const std::string_view Begin = TakeUpTo('-'), End = TakeUpTo(' ');
  std::from_chars(Begin.begin(), Begin.end(), Parsed.Begin, 16);
  std::from_chars(End.begin(), End.end(), Parsed.End, 16);
  Parsed.IsAccessible = !TakeUpTo(' ').starts_with("--");
  for (int Skipped = 0; Skipped < 3; ++Skipped)
    TakeUpTo(' ');
  Parsed.Kind = kindOf(TakeUpTo('\n'));
  return Parsed;
}

std::FILE *MappingList::file() {
  if (!Listing)
    Listing.reset(std::fopen("/proc/self/maps", "re"));
  return Listing.get();
}

const std::vector<Mapping> &MappingList::all() {
  if (KnowsAll)
    return Known;
  KnowsAll = true;
  Known.clear();
  char *Line = nullptr;
  size_t Room = 0;
  while (file() && getline(&Line, &Room, file()) > 0) {
    Mapping Next = parseLine(Line);
    // Another thread may merge two mappings between two reads.
    if (!Known.empty())
      Next.Begin = std::max(Next.Begin, Known.back().End);
    if (Next.Begin < Next.End)
      Known.push_back(Next);
  }
  std::free(Line);
  return Known;
}

bool MappingList::learnIfUnmapped(uint64_t Address) {
  const uint64_t Page = getpagesize(), Start = Address - (Address % Page);
  if (msync(toPointer(Start), 1, MS_ASYNC) == 0 || errno != ENOMEM)
    return false;
  LastGap = {Start, Start + Page};
  return true;
}

bool MappingList::learnNext(uint64_t Address) {
  char Name[PATH_MAX];
  Query Asked{.Address = Address, .NameSize = sizeof Name, .Name = Name};
  if (!file())
    return false;
  if (ioctl(fileno(file()), _IOWR('f', 17, Query), &Asked) != 0) {
    if (errno != ENOENT)
      return false;
    unite(Gaps, {{Address, UINT64_MAX}});
    return true;
  }
  if (Address < Asked.Begin)
    unite(Gaps, {{Address, Asked.Begin}});
  const Mapping Found{{Asked.Begin, Asked.End, Span::MayFault},
                      kindOf(Asked.NameSize ? Name : ""),
                      (Asked.Access & (Query::Readable | Query::Writable)) !=
                          0};
  std::erase_if(Known, [&](const Span &Old) { return Old.overlaps(Found); });
  Known.insert(std::ranges::upper_bound(Known, Found.Begin, {}, &Span::End),
               Found);
  return true;
}

void MappingList::learnMore(uint64_t Address) {
  // The whole list takes as long as some hundreds of questions, and opening it
  // as long as a few.
  constexpr unsigned MostQuestions = 512, BeforeOpening = 16;
  static std::atomic<bool> IsAnswered = true;
  if (++Questions > MostQuestions || (Questions > BeforeOpening && !file())) {
    all();
    return;
  }
  if ((Questions <= BeforeOpening || !IsAnswered) && learnIfUnmapped(Address))
    return;
  if (Questions == BeforeOpening + 1) {
    // Words that are no pointers mostly fall in the gaps that start here.
    const uint64_t InPage = getpagesize() - 1;
    for (const uint64_t End : {uint64_t(0), toAddress(sbrk(0)), mainStackEnd()})
      IsAnswered = IsAnswered && learnNext((End + InPage) & ~InPage);
  } else if (!IsAnswered || !learnNext(Address)) {
    IsAnswered = IsAnswered && !file();
    all();
  }
}

std::optional<Mapping> MappingList::find(uint64_t Address) {
  while (!LastGap.contains(Address)) {
    const auto Next = std::ranges::upper_bound(Known, Address, {}, &Span::End);
    if (Next != Known.end() && Next->contains(Address))
      return *Next;
    if (KnowsAll) {
      LastGap = {Next == Known.begin() ? 0 : std::prev(Next)->End,
                 Next == Known.end() ? UINT64_MAX : Next->Begin};
      break;
    }
    if (const auto Gap = findSpan(Gaps, Address))
      LastGap = *Gap;
    else
      learnMore(Address);
  }
  return std::nullopt;
}

std::vector<Span> processMappings() {
  MappingList List;
  std::vector<Span> Result;
  for (const Mapping &Each : List.all())
    if (Each.IsAccessible)
      Result.push_back(Each);
  return Result;
}

} // namespace offloadcc::runtime
