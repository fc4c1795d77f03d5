#pragma once

// For store/ alone: no other folder sees HDF5.

#include <hdf5.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace oddsmith {

/// Owns any HDF5 identifier.
class Hid {
 public:
  explicit Hid(hid_t id = H5I_INVALID_HID) : id_(id) {}
  Hid(Hid&& other) noexcept : id_(other.release()) {}
  Hid& operator=(Hid&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Hid() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_;
};

using Dimensions = std::vector<hsize_t>;

/// An HDF5 file whose calls are all checked. A fault is a Failure in a file that is being written,
/// and an InputError in one that is being read. One thread uses it.
class Hdf5File {
 public:
  static Hdf5File create(const std::filesystem::path& path, const std::filesystem::path& shown_as);
  static Hdf5File open(const std::filesystem::path& path);

  hid_t root() const { return file_; }
  /// Everything else in the file must be closed first.
  void close();

  template <typename Result>
  Result check(Result result) const {
    if (result < 0) fail();
    return result;
  }
  Hid own(hid_t id) const { return Hid(check(id)); }
  /// Throws what any fault of this file throws.
  [[noreturn]] void refuse(std::string_view cause) const;

  /// Variable-length UTF-8: the only text that every netCDF reader takes.
  Hid text_type() const;
  /// A scalar if there is no dimension.
  Hid space(const Dimensions& dimensions) const;
  /// For a new file, group or dataset: no time stamps, and attributes in the order of writing.
  Hid creation_list(hid_t kind) const;
  Dimensions dimensions_of(hid_t dataset) const;

  void set_text(hid_t object, const std::string& name, const std::string& text) const;
  void set_numbers(hid_t object, const std::string& name, hid_t type, const Dimensions& dimensions,
                   const void* numbers) const;
  /// Empty if there is no such attribute.
  std::string text(hid_t object, const std::string& name) const;
  std::vector<std::int64_t> numbers(hid_t object, const std::string& name) const;
  std::vector<std::string> read_texts(hid_t dataset) const;

  /// These move `count` elements from number `first` on, counted with the last dimension fastest.
  void write(hid_t dataset, hid_t type, std::uint64_t first, std::uint64_t count,
             const void* elements) const;
  void read(hid_t dataset, hid_t type, std::uint64_t first, std::uint64_t count,
            void* elements) const;

 private:
  Hdf5File(const std::filesystem::path& shown_as, bool writing);
  [[noreturn]] void fail() const;
  Hid access_list() const;
  /// Calls `move` with the memory space, file space and offset in elements of each box.
  void for_each_box(hid_t dataset, std::uint64_t first, std::uint64_t count,
                    const std::function<herr_t(hid_t, hid_t, std::uint64_t)>& move) const;
  std::vector<std::string> take_texts(hid_t space,
                                      const std::function<herr_t(hid_t, char**)>& read) const;

  std::string shown_as_;
  bool writing_;
  Hid file_;
};

}  // namespace oddsmith
