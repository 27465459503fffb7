// Memory for an algorithm's own use, on the host or on a device.
#ifndef __OFFLOADCC_ALGORITHMS_BUFFER_H
#define __OFFLOADCC_ALGORITHMS_BUFFER_H

#include <cstddef>
#include <memory>

namespace __offloadcc {

/// Room for elements, which it neither constructs nor destroys.
template <class _Tp> class __buffer {
public:
  explicit __buffer(std::size_t __count)
      : __count(__count), __data(std::allocator<_Tp>().allocate(__count)) {}
  __buffer(const __buffer &) = delete;
  __buffer &operator=(const __buffer &) = delete;
  ~__buffer() { std::allocator<_Tp>().deallocate(__data, __count); }

  _Tp *get() const { return __data; }
  explicit operator bool() const { return __data; }

private:
  std::size_t __count;
  _Tp *__data;
};

} // namespace __offloadcc

#endif
