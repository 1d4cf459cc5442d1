// Finds a target's RTL: in the user's folder, in a package from PyPI, or inside rvscout.
#include <fmt/core.h>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/process.hpp"
#include "design/target/target.hpp"

namespace rvscout {
namespace {

fs::path download(const Package& package) {
  const std::string pin = fmt::format("{}=={} --hash=sha256:{}\n", package.name, package.version, package.sha256);
  const fs::path dir = cache_dir() / "packages" / digest(pin);
  make_once(dir, [&](const fs::path& scratch) {
    fmt::print(stderr, "Downloading {} {} from PyPI\n", package.name, package.version);
    write_file(scratch / "requirements.txt", pin);
    // A wheel is only unpacked, so none of the package's code runs.
    const Completed pip = run_process({"python3", "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile",
                                       "--only-binary=:all:", "--require-hashes", "--target=.", "-rrequirements.txt"},
                                      scratch);
    if (pip.status != 0) {
      throw ToolError("cannot download {}. To use a checkout of the core instead, pass --source-dir.\n{}", package.name,
                      pip.output);
    }
  });
  return dir / package.root;
}

}  // namespace

fs::path obtain_sources(const Rtl& rtl) {
  if (!rtl.root.empty()) {
    if (std::error_code ignored; !fs::is_directory(rtl.root, ignored))
      throw InputError("{}: no such folder", rtl.root.string());
    return rtl.root;
  }
  return rtl.package ? download(*rtl.package) : unpack_embedded("rtl/");
}

}  // namespace rvscout
