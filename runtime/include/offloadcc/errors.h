/* The error that a C++ program can catch. */
#ifndef OFFLOADCC_ERRORS_H
#define OFFLOADCC_ERRORS_H

#include <stdexcept>
#include <string>

namespace offloadcc {

/* Thrown by a kernel or a blocking block, before any of it has run, if the
 * device lacks something that it needs. */
class __attribute__((visibility("default"))) feature_not_supported
    : public std::runtime_error {
public:
  feature_not_supported(const std::string &message, const char *feature,
                        const char *location)
      : std::runtime_error(message), feature_(feature), location_(location) {}

  /* As offloadcc_device_has takes it, such as "fp64". */
  const char *feature() const noexcept { return feature_; }
  /* The "file:line:column" that needs it. */
  const char *location() const noexcept { return location_; }

private:
  const char *feature_;
  const char *location_;
};

} // namespace offloadcc

#endif
