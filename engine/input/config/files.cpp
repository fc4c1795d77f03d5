#include "input/config/files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/text.h"
#include "base/unicode.h"

namespace oddsmith {
namespace {

constexpr std::size_t kMaxTableBytes = std::size_t{128} << 20;

/// The entry of `folder` whose name is `name` in NFC. A Mac may have saved it in another form.
std::filesystem::path entry_named(const std::filesystem::path& folder, const std::string& name) {
  std::error_code ignored;
  if (std::filesystem::exists(folder / name, ignored)) return folder / name;
  for (std::filesystem::directory_iterator entry(folder / ".", ignored), end; entry != end;
       entry.increment(ignored)) {
    if (nfc(entry->path().filename().string()) == name) return folder / entry->path().filename();
  }
  return folder / name;
}

/// The file that a config means by `name`, which may have the backslashes of Windows.
std::filesystem::path path_of(std::filesystem::path folder, std::string name,
                              const Location& named_at) {
  std::error_code ignored;
  if (std::filesystem::exists(folder / name, ignored)) return folder / name;
  if (name.find_first_of("\b\t\n\f\r") != std::string::npos) {
    throw InputError(named_at,
                     "the path {} has a backslash that TOML took for an escape such as \\t; write "
                     "it with /, as in \"data/drops.csv\"",
                     ticked(name));
  }
  std::ranges::replace(name, '\\', '/');
  if (name.size() > 2 && name.substr(1, 2) == ":/") {
    throw InputError(named_at, "{} is on a drive of Windows; give a path relative to the config",
                     ticked(name));
  }
  for (const auto& part : std::filesystem::path(name)) folder = entry_named(folder, part.string());
  return folder;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t limit, std::string_view what,
                      const Location& named_at) {
  const std::string name = printable(path.string().substr(0, 300));
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw InputError(named_at, "{} is a folder, but {} must be a file", name, what);
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(named_at, "cannot open {}: {}", name, std::strerror(errno));
  std::string bytes;
  std::array<char, 1 << 16> buffer;
  while (file.read(buffer.data(), buffer.size()) || file.gcount() > 0) {
    bytes.append(buffer.data(), static_cast<std::size_t>(file.gcount()));
    if (bytes.size() > limit) {
      throw InputError(named_at, "{} is larger than the limit of {} MiB for {}", name, limit >> 20,
                       what);
    }
  }
  if (file.bad()) throw InputError(named_at, "cannot read {}: {}", name, std::strerror(errno));
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  std::error_code ignored;
  // A device such as /dev/stdout must be written to, not replaced.
  const bool special = std::filesystem::is_other(std::filesystem::status(path, ignored));
  const std::string draft =
      special ? path.string() : fmt::format("{}.{}.tmp", path.string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  if (file && (special || std::rename(draft.c_str(), path.c_str()) == 0)) return;
  const int cause = errno;
  if (!special) std::filesystem::remove(draft, ignored);
  throw Failure("cannot write {}: {}", printable(path.string()), std::strerror(cause));
}

Files::Files(std::filesystem::path folder, FileContents embedded) : folder_(std::move(folder)) {
  while (!embedded.empty()) {
    auto file = embedded.extract(embedded.begin());
    file.key() = nfc(file.key());
    contents_.insert(std::move(file));
  }
}

const std::string& Files::read(const std::string& name, const Location& named_at) {
  const std::scoped_lock lock(mutex_);
  const auto found = contents_.find(nfc(name));
  if (found != contents_.end()) return found->second;
  std::string bytes =
      read_file(path_of(folder_, name, named_at), kMaxTableBytes, "a table", named_at);
  return contents_.emplace(nfc(name), std::move(bytes)).first->second;
}

Location Files::location(const std::string& name) const {
  return Location::of(printable((folder_ / name).string()));
}

FileContents Files::contents() const {
  const std::scoped_lock lock(mutex_);
  return contents_;
}

}  // namespace oddsmith
