#include "results/store/hdf5_file.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/text.h"

namespace oddsmith {
namespace {

/// The system's own words if the error stack quotes them, and else HDF5's innermost message.
std::string last_cause() {
  std::string cause;
  const auto keep_first = [](unsigned, const H5E_error2_t* error, void* kept) -> herr_t {
    auto& text = *static_cast<std::string*>(kept);
    if (text.empty() && error->desc != nullptr) text = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  constexpr std::string_view kQuote = "error message = '";
  const std::size_t quote = cause.rfind(kQuote);
  if (quote == std::string::npos) return cause.empty() ? "HDF5 gives no cause" : printable(cause);
  cause.erase(0, quote + kQuote.size());
  return cause.substr(0, cause.find('\''));
}

}  // namespace

Hdf5File::Hdf5File(const std::filesystem::path& shown_as, bool writing)
    : shown_as_(printable(shown_as.string())), writing_(writing) {
  // After a failed close, the library's own clean-up at exit would crash. Only the first of these
  // calls succeeds, and that is enough.
  H5dont_atexit();
  check(H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr));
}

Hdf5File Hdf5File::create(const std::filesystem::path& path,
                          const std::filesystem::path& shown_as) {
  Hdf5File file(shown_as, true);
  file.file_ = file.own(H5Fcreate(path.c_str(), H5F_ACC_EXCL, file.creation_list(H5P_FILE_CREATE),
                                  file.access_list()));
  return file;
}

Hdf5File Hdf5File::open(const std::filesystem::path& path) {
  Hdf5File file(path, false);
  file.file_ = file.own(H5Fopen(path.c_str(), H5F_ACC_RDONLY, file.access_list()));
  return file;
}

Hid Hdf5File::access_list() const {
  Hid list = own(H5Pcreate(H5P_FILE_ACCESS));
  // A result never changes once it has its name, and cluster file systems may have no locks.
  check(H5Pset_file_locking(list, false, true));
  if (writing_) {
    check(H5Pset_libver_bounds(list, H5F_LIBVER_V18, H5F_LIBVER_V18));
    check(H5Pset_sieve_buf_size(list, 0));
    check(H5Pset_fclose_degree(list, H5F_CLOSE_SEMI));
  }
  return list;
}

void Hdf5File::close() { check(H5Fclose(file_.release())); }

void Hdf5File::fail() const { refuse(last_cause()); }

void Hdf5File::refuse(std::string_view cause) const {
  if (writing_) throw Failure("cannot write {}: {}", shown_as_, cause);
  throw InputError(Location::of(shown_as_),
                   "this result is damaged or cut short ({}); copy it again, or run its config "
                   "again with --force",
                   cause);
}

Hid Hdf5File::text_type() const {
  Hid type = own(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, H5T_VARIABLE));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

Hid Hdf5File::space(const Dimensions& dimensions) const {
  if (dimensions.empty()) return own(H5Screate(H5S_SCALAR));
  return own(H5Screate_simple(static_cast<int>(dimensions.size()), dimensions.data(), nullptr));
}

Hid Hdf5File::creation_list(hid_t kind) const {
  constexpr unsigned kInOrder = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;
  Hid list = own(H5Pcreate(kind));
  check(H5Pset_obj_track_times(list, false));
  check(H5Pset_attr_creation_order(list, kInOrder));
  if (kind != H5P_DATASET_CREATE) check(H5Pset_link_creation_order(list, kInOrder));
  return list;
}

Dimensions Hdf5File::dimensions_of(hid_t dataset) const {
  const Hid extent = own(H5Dget_space(dataset));
  Dimensions dimensions(check(H5Sget_simple_extent_ndims(extent)));
  check(H5Sget_simple_extent_dims(extent, dimensions.data(), nullptr));
  return dimensions;
}

void Hdf5File::set_text(hid_t object, const std::string& name, const std::string& text) const {
  const char* characters = text.c_str();
  set_numbers(object, name, text_type(), {}, static_cast<const void*>(&characters));
}

void Hdf5File::set_numbers(hid_t object, const std::string& name, hid_t type,
                           const Dimensions& dimensions, const void* numbers) const {
  Hid attribute =
      own(H5Acreate2(object, name.c_str(), type, space(dimensions), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, type, numbers));
  check(H5Aclose(attribute.release()));
}

std::vector<std::string> Hdf5File::take_texts(
    hid_t space, const std::function<herr_t(hid_t, char**)>& read) const {
  std::vector<char*> pointers(check(H5Sget_simple_extent_npoints(space)));
  check(read(text_type(), pointers.data()));
  std::vector<std::string> texts;
  for (char* pointer : pointers) {
    texts.emplace_back(pointer != nullptr ? pointer : "");
    check(H5free_memory(pointer));
  }
  return texts;
}

std::string Hdf5File::text(hid_t object, const std::string& name) const {
  if (check(H5Aexists(object, name.c_str())) == 0) return {};
  const Hid attribute = own(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  const Hid type = own(H5Aget_type(attribute));
  const Hid extent = own(H5Aget_space(attribute));
  if (H5Tget_class(type) != H5T_STRING || H5Sget_simple_extent_npoints(extent) != 1) return {};
  if (check(H5Tis_variable_str(type)) != 0) {
    return take_texts(
               extent,
               [&](hid_t, char** to) { return H5Aread(attribute, type, static_cast<void*>(to)); })
        .front();
  }
  std::string fixed(H5Tget_size(type), '\0');
  check(H5Aread(attribute, type, fixed.data()));
  return fixed.substr(0, fixed.find('\0'));
}

std::vector<std::int64_t> Hdf5File::numbers(hid_t object, const std::string& name) const {
  if (check(H5Aexists(object, name.c_str())) == 0) return {};
  const Hid attribute = own(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  if (H5Tget_class(own(H5Aget_type(attribute))) != H5T_INTEGER) return {};
  std::vector<std::int64_t> values(
      check(H5Sget_simple_extent_npoints(own(H5Aget_space(attribute)))));
  check(H5Aread(attribute, H5T_NATIVE_INT64, values.data()));
  return values;
}

std::vector<std::string> Hdf5File::read_texts(hid_t dataset) const {
  return take_texts(own(H5Dget_space(dataset)), [&](hid_t type, char** to) {
    return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, static_cast<void*>(to));
  });
}

void Hdf5File::for_each_box(hid_t dataset, std::uint64_t first, std::uint64_t count,
                            const std::function<herr_t(hid_t, hid_t, std::uint64_t)>& move) const {
  const Dimensions dimensions = dimensions_of(dataset);
  if (dimensions.empty()) {
    if (count > 0) check(move(H5S_ALL, H5S_ALL, 0));
    return;
  }
  const Hid in_file = own(H5Dget_space(dataset));
  Dimensions strides(dimensions.size());
  std::exclusive_scan(dimensions.rbegin(), dimensions.rend(), strides.rbegin(), hsize_t{1},
                      std::multiplies());
  for (std::uint64_t done = 0; done < count;) {
    // The largest box that begins here: whole in the later dimensions, one thick in the earlier.
    const std::uint64_t at = first + done;
    Dimensions start(dimensions.size());
    for (std::size_t d = 0; d < start.size(); ++d) start[d] = at / strides[d] % dimensions[d];
    Dimensions box = dimensions;
    std::size_t d = 0;
    while (at % strides[d] != 0 || strides[d] > count - done) box[d++] = 1;
    box[d] = std::min<hsize_t>(dimensions[d] - start[d], (count - done) / strides[d]);
    check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, box.data(), nullptr));
    check(move(space(box), in_file, done));
    done += box[d] * strides[d];
  }
}

void Hdf5File::write(hid_t dataset, hid_t type, std::uint64_t first, std::uint64_t count,
                     const void* elements) const {
  for_each_box(dataset, first, count, [&](hid_t in_memory, hid_t in_file, std::uint64_t offset) {
    const char* from = static_cast<const char*>(elements) + offset * H5Tget_size(type);
    return H5Dwrite(dataset, type, in_memory, in_file, H5P_DEFAULT, from);
  });
}

void Hdf5File::read(hid_t dataset, hid_t type, std::uint64_t first, std::uint64_t count,
                    void* elements) const {
  for_each_box(dataset, first, count, [&](hid_t in_memory, hid_t in_file, std::uint64_t offset) {
    char* to = static_cast<char*>(elements) + offset * H5Tget_size(type);
    return H5Dread(dataset, type, in_memory, in_file, H5P_DEFAULT, to);
  });
}

}  // namespace oddsmith
