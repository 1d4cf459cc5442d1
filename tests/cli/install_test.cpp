// `cmake --install`, the two packages, and other processors.
#include "base/text.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

constexpr const char* kClient = R"(
#include <rvscout.h>
#include <stdio.h>
int main(void) {
  rvscout_session* session = rvscout_open("demo", "", 1, 0);
  rvscout_next(session);
  printf("%s%llx\n", rvscout_error(session), (long long)rvscout_entry(session));
  rvscout_close(session);
})";

// A sanitizer's runtime must come first in a process, and does not run under QEMU.
#ifndef __SANITIZE_ADDRESS__
// Uses the binary, the header and the library under the prefix.
void expect_working(const Scratch& scratch, const std::string& prefix) {
  EXPECT_THAT(scratch.must({prefix + "/bin/rvscout", "run", "--programs", "20"}), HasSubstr("20 programs"));
  scratch.write("client.c", kClient);
  scratch.must({"gcc", "client.c", "-I" + prefix + "/include", "-L" + prefix + "/lib", "-Wl,-rpath," + prefix + "/lib",
                "-lrvscout", "-o", "client"});
  EXPECT_EQ(scratch.must({"./client"}), "80000000\n");
}

TEST(Install, GivesAWorkingPrefix) {
  const Scratch scratch;
  const std::string prefix = scratch / "a prefix";
  scratch.must({"cmake", "--install", BINARY_DIR, "--prefix", prefix});
  expect_working(scratch, prefix);
  for (const char* file : {"man/man1/rvscout.1.gz", "doc/rvscout/LICENSE", "doc/rvscout/docs/dpi.md",
                           "rvscout/sv/rvscout_pkg.sv", "rvscout/rtl/demo_core.sv"}) {
    EXPECT_TRUE(fs::is_regular_file(prefix + "/share/" + file)) << file;
  }
  EXPECT_EQ(access((prefix + "/share/rvscout/examples/dpi/run.sh").c_str(), X_OK), 0);
}

TEST(Install, TheArchivesFolderCanMoveAndCarriesEveryLibraryButGlibc) {
  if (!on_path("patchelf")) GTEST_SKIP() << "patchelf is not installed";
  const Scratch scratch;
  scratch.must({SOURCE_DIR "/scripts/package-folder.sh", BINARY_DIR, "made"});
  const std::string root = scratch / "moved 目录";
  fs::rename(scratch / "made", root);
  expect_working(scratch, root);
  for (const char* file : {"/libexec/carried/rvscout", "/lib/librvscout.so"}) {
    const std::string libraries = scratch.must({"ldd", root + file});
    EXPECT_THAT(libraries, HasSubstr(root));
    for (const std::string_view line : split(libraries, "\n")) {
      EXPECT_THAT(std::string(line),
                  testing::AnyOf(HasSubstr(root), testing::ContainsRegex("lib[cm]\\.so|linux-vdso|ld-linux")));
    }
  }
  EXPECT_TRUE(fs::exists(root + "/share/doc/rvscout/licences/libelf1"));

  // As when a vendor's tools have put a libstdc++ that is too old on the path.
  scratch.write("old/empty.c", "");
  scratch.must({"gcc", "-shared", "old/empty.c", "-o", "old/libstdc++.so.6"});
  EXPECT_NE(scratch.run({"env", "LD_LIBRARY_PATH=old", rvscout_path(), "--version"}).status, 0);
  fs::create_symlink(root + "/bin/rvscout", scratch / "link");
  EXPECT_THAT(scratch.must({"env", "LD_LIBRARY_PATH=old", "./link", "gen", "--out", "programs"}), HasSubstr("Wrote"));
}

TEST(LongInstall, TheDebDependsOnItsLibrariesAndOnWhatARunNeeds) {
  const Scratch scratch;
  scratch.must({"cpack", "--config", fs::path(BINARY_DIR) / "CPackConfig.cmake", "-B", scratch / "out", "-D",
                "CPACK_DEBIAN_FILE_NAME=made.deb"});
  const std::string depends = scratch.must({"dpkg-deb", "--field", "out/made.deb", "Depends"});
  for (const char* package : {"verilator", "g++", "libc6", "libdnnl", "libelf1"})
    EXPECT_THAT(depends, HasSubstr(package));
  scratch.must({"dpkg-deb", "--extract", "out/made.deb", "root"});
  expect_working(scratch, scratch / "root/usr");
}

#ifdef __x86_64__
// The cache holds a model for this processor, with vector instructions that the emulated ones lack.
TEST(LongInstall, RunsOnTheOldestProcessorsWithTheSameCache) {
  if (!on_path("qemu-x86_64")) GTEST_SKIP() << "qemu-x86_64 is not installed";
  const Scratch scratch;
  scratch.must({rvscout_path(), "run", "--programs", "1"});
  scratch.must({rvscout_path(), "gen", "--isa", "rv32imc", "--count", "1", "--out", "native"});
  const std::string program = fs::directory_iterator(scratch / "native")->path().filename();
  for (const std::string cpu : {"Nehalem", "qemu64"}) {
    const auto emulate = [&](Words arguments) {
      arguments.insert(arguments.begin(), {"qemu-x86_64", "-cpu", cpu, rvscout_path()});
      return scratch.must(arguments);
    };
    emulate({"gen", "--isa", "rv32imc", "--count", "1", "--out", cpu});
    EXPECT_EQ(scratch.read(fs::path(cpu) / program), scratch.read("native/" + program));
    emulate({"iss", "native/" + program});
    EXPECT_THAT(emulate({"run", "--programs", "40"}), HasSubstr("40 programs"));
  }
}
#endif
#endif

}  // namespace
}  // namespace rvscout
