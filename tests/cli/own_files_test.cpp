// rvscout removes and replaces only what it can show that it wrote.
#include "base/output_folder.hpp"
#include "base/rng.hpp"
#include "support/planted.hpp"
#include "support/run.hpp"
#include "support/stand_in.hpp"

namespace rvscout {
namespace {

using testing::AllOf;

// Files of the user's, which must still be as they were when the test ends.
class OwnFiles : public testing::Test {
 protected:
  void add(const std::string& name) { scratch.write(*mine_.insert(name).first, "mine: " + name); }
  void add_to_each_folder(const std::string& top) {
    Words folders{top};
    for (const auto& entry : fs::recursive_directory_iterator(scratch / top)) {
      if (entry.is_directory()) folders.push_back(entry.path().lexically_relative(scratch / ""));
    }
    for (const std::string& folder : folders) add(folder + "/notes.txt");
  }
  void expect_refusal(const Words& command, const std::string& file) {
    const Completed done = scratch.rvscout(command);
    EXPECT_EQ(done.status, 2) << done.output;
    EXPECT_THAT(done.output, AllOf(HasSubstr(file), Not(HasSubstr("--overwrite"))));
  }
  void TearDown() override {
    for (const std::string& name : mine_) {
      EXPECT_EQ(fs::exists(scratch / name) ? scratch.read(name) : "gone", "mine: " + name);
    }
  }

  Scratch scratch;

 private:
  std::set<std::string> mine_;
};

TEST_F(OwnFiles, SurviveARunInTheirFolder) {
  for (const char* name : {"simulator/Makefile", "simulator/build/a.o", "simulator.old/a", "findings/todo.txt",
                           "kept/a.elf", "findings/2/notes.txt", "summary.json.partial", "run.db.partial"}) {
    add(name);
  }
  scratch.must({rvscout_path(), "run", "--programs", "2", "--out", ".", "--overwrite"});
  scratch.must({rvscout_path(), "run", "--programs", "4", "--out", ".", "--resume"});
  scratch.must({rvscout_path(), "check", "demo", scratch.link("a", "nop"), "--out", ".", "--overwrite"});
  EXPECT_FALSE(fs::exists(scratch / "run.db") || fs::exists(scratch / "kept/program_00000.elf"));
}

TEST_F(OwnFiles, WithOneOfOurNamesStopARunBeforeItStarts) {
  unsigned number = 0;
  for (const std::string name : {"coverage.dat", "summary.json", "report.html", "run.db", "kept",
                                 "findings/1/finding.txt", "kept/program_00000.elf"}) {
    const std::string out = std::to_string(++number);
    add(fs::path(out) / name);
    expect_refusal({"run", "--programs", "1", "--out", out}, name);
    expect_refusal({"run", "--programs", "1", "--out", out, "--overwrite"}, name);
    expect_refusal({"run", "--programs", "1", "--out", out, "--resume"}, name);
    EXPECT_EQ(entries_of(scratch / out).size(), 1);
  }
}

TEST_F(OwnFiles, IncludeOursThatWereEdited) {
  ASSERT_EQ(Ran(scratch, {"run", "--programs", "1"}).status, 0);
  add("out/holes.txt");
  expect_refusal({"run", "--programs", "1", "--out", "out", "--overwrite"},
                 "holes.txt is in the way, and it has changed");
  expect_refusal({"run", "--programs", "2", "--out", "out", "--resume"}, "holes.txt");
}

TEST_F(OwnFiles, SurviveAmongTheFindingsOfARunThatIsReplaced) {
  const std::string fails = scratch.link("fails", "li t0, 7\nj end");
  ASSERT_EQ(Ran(scratch, {"check", "demo", fails}).status, 1);
  add_to_each_folder("out");
  add("out/findings/1/waves.fst");
  EXPECT_THAT(scratch.rvscout({"replay", "out/findings/1", "--waves"}).output, HasSubstr("waves-2.fst"));
  EXPECT_EQ(Ran(scratch, {"run", "--programs", "1"}).status, 0);
  EXPECT_EQ(entries_of(scratch / "out/findings/1").size(), 2) << "all of ours are gone, the waves too";
}

TEST_F(OwnFiles, SurviveAnOutsideSimulatorAndACluster) {
  const std::string target = stand_in(scratch, "", "mkdir cov.vdb; cp report.info cov.vdb", "database = 'cov.vdb'");
  add("theirs/simulator/build/Makefile");
  expect_refusal({"run", target, "--programs", "2", "--out", "theirs", "--resume"}, "simulator/build/Makefile");

  for (const char* folder : {"jobs/a", "latest", "cluster", "databases", "failed", "."}) {
    add(fmt::format("out/simulator/{}/notes.txt", folder));
  }
  scratch.must({rvscout_path(), "run", target, "--programs", "2", "--out", "out", "--resume", "--launcher", "env"});
  scratch.must({rvscout_path(), "run", "--programs", "3", "--out", "out", "--resume"});
  EXPECT_EQ(entries_of(scratch / "out/simulator/databases").size(), 1 + 3);
  add("out/suite/simulator/build/Makefile");
  scratch.must({rvscout_path(), "suite", "out"});
  EXPECT_EQ(Ran(scratch, {"run", target, "--programs", "1", "--seed", "2"}).status, 0);
  EXPECT_EQ(entries_of(scratch / "out/simulator/databases").size(), 1 + 1);
}

TEST(Overwrite, KeepsTheEarlierResultsUntilTheNewRunHasBuilt) {
  const Scratch scratch;
  const std::string settings = "database = 'report.info'\n";
  ASSERT_EQ(Ran(scratch, {"run", stand_in(scratch, "", "", settings), "--programs", "2"}).status, 0);
  EXPECT_EQ(Ran(scratch, {"run", stand_in(scratch, "", "", settings + "build = ['false']")}).status, 3);
  EXPECT_EQ(entries_of(scratch / "out/simulator/databases").size(), 2);
  EXPECT_TRUE(fs::exists(scratch / "out/summary.json"));
  EXPECT_EQ(Ran(scratch, {"run", "--programs", "1"}).status, 0);
  EXPECT_FALSE(fs::exists(scratch / "out/simulator"));
}

TEST_F(OwnFiles, AreToldFromARunThatHasNoLedger) {
  ASSERT_EQ(Ran(scratch, {"run", plant(scratch, {"DivisionByZeroKeepsItsSign"}), "--fail-fast"}).status, 1);
  scratch.must({rvscout_path(), "gen", "--count", "3", "--out", "programs"});
  for (const char* ledger : {"out/.rvscout", "programs/.rvscout"}) fs::remove(scratch / ledger);
  add_to_each_folder("out");
  scratch.write("out/findings/1/program.S", "edited");
  EXPECT_EQ(scratch.rvscout({"run", "--programs", "1", "--out", "out"}).status, 2);
  EXPECT_EQ(Ran(scratch, {"run", "--programs", "1"}).status, 0);
  EXPECT_EQ(entries_of(scratch / "out/findings/1").size(), 1);
  EXPECT_EQ(scratch.read("out/previous/findings/1/program.S"), "edited");
  scratch.must({rvscout_path(), "gen", "--out", "programs", "--overwrite"});
  EXPECT_FALSE(fs::exists(scratch / "programs/program_00002.elf"));

  fs::remove(scratch / "out/.rvscout");
  scratch.write("out/holes.txt", "annotated");
  scratch.must({rvscout_path(), "run", "--programs", "2", "--out", "out", "--resume"});
  EXPECT_EQ(scratch.read("out/previous-2/holes.txt"), "annotated");
}

TEST_F(OwnFiles, IncludeTheResultsOfOtherCommands) {
  add("junit.xml");
  add("programs/finding_mine.elf");
  scratch.must({rvscout_path(), "gen", "--out", "programs"});
  scratch.must({rvscout_path(), "testbench", "demo", "--out", "simulator"});
  scratch.must({rvscout_path(), "gen", "demo", "--out", "findings/regress"});
  fs::create_directories(scratch / "kept/empty");
  scratch.must({rvscout_path(), "run", "--programs", "1", "--out", "."});
  for (const char* name : {"simulator/files.f", "findings/regress/program_00000.elf", "kept/empty"}) {
    EXPECT_TRUE(fs::exists(scratch / name)) << name;
  }
  expect_refusal({"check", "demo", "findings/regress", "--out", ".", "--overwrite"}, "junit.xml");
}

TEST_F(OwnFiles, SurviveInTheBuildOfAKilledRun) {
  const std::string target = stand_in(scratch, "", "", "build = [['sh', '-c', 'touch started; sleep 60']]");
  for (const char* out : {"a", "b"}) {
    scratch.must({"sh", "-c", R"("$0" run "$1" --out $2 & until [ -e $2/simulator/build/started ]; do sleep 0.01; done
      kill -9 $!; wait; sleep 0.02)",
                  rvscout_path(), target, out});
  }
  fs::remove_all(scratch / "a/simulator");
  add("a/simulator/build/Makefile");
  scratch.write("b/simulator/build/debug.gtkw", "mine");
  for (const char* out : {"a", "b"}) EXPECT_EQ(Ran(scratch, {"run", "--programs", "1"}, out).status, 0);
  EXPECT_EQ(scratch.read("b/previous/simulator/build/debug.gtkw"), "mine");
}

TEST_F(OwnFiles, ThatAppearDuringARunCostItNoResult) {
  const std::string target =
      stand_in(scratch, "", fmt::format("printf 'mine: out/holes.txt' >'{}'", scratch / "out/holes.txt"));
  add("out/holes.txt");
  fs::remove(scratch / "out/holes.txt");
  EXPECT_EQ(Ran(scratch, {"run", target, "--programs", "1"}).status, 0);
  EXPECT_TRUE(fs::exists(scratch / "out/holes-2.txt"));
}

TEST_F(OwnFiles, SurviveAmongPrograms) {
  ASSERT_EQ(Ran(scratch, {"run", "--programs", "2"}).status, 0);
  add("a/program_00001.S");
  add("b/finding_1.elf");
  expect_refusal({"gen", "--format", "asm", "--count", "2", "--out", "a", "--overwrite"}, "program_00001.S");
  expect_refusal({"run", "--programs", "2", "--save-programs", "a", "--overwrite"}, "program_00001.S");
  expect_refusal({"suite", "out", "--out", "b", "--overwrite"}, "finding_1.elf");

  add("c/program_1.S");
  scratch.must({rvscout_path(), "gen", "--format", "asm,hex,bin,elf", "--count", "3", "--out", "c"});
  scratch.must({rvscout_path(), "gen", "--out", "c", "--overwrite"});
  EXPECT_EQ(entries_of(scratch / "c", "program.*").size(), 2);
  scratch.must({rvscout_path(), "run", "--programs", "2", "--save-programs", "d", "--out", "d"});
}

TEST_F(OwnFiles, SurviveATestbenchAndAStudy) {
  add("a/files.f");
  expect_refusal({"testbench", "demo", "--out", "a", "--overwrite"}, "files.f");
  add("b/rvscout_tb.sv");
  expect_refusal({"testbench", "demo", "--out", "b"}, "rvscout_tb.sv");
  for (int times = 0; times < 2; ++times)
    scratch.must({rvscout_path(), "testbench", "demo", "--out", "c", "--overwrite"});

  add("d/coverage.csv");
  Words study{"study", "demo", "--strategies", "swarm,random", "--seeds", "1", "--cycles", "2000", "--out", "d"};
  expect_refusal(study, "coverage.csv");
  study.back() = "e";
  for (int times = 0; times < 2; ++times) EXPECT_EQ(scratch.rvscout(study).status, 0);
}

TEST_F(OwnFiles, AreReplacedByAReportOrATraceOnlyWhenAsked) {
  ASSERT_EQ(Ran(scratch, {"run", "--programs", "2"}).status, 0);
  const std::string program = scratch.link("a", "nop");
  add("mine.txt");
  for (Words command : {Words{"report", "out", "--out"}, {"iss", program, "--format", "spike", "--out"}}) {
    command.emplace_back("mine.txt");
    EXPECT_EQ(scratch.rvscout(command).status, 2);
    command.back() = command[0] + ".out";
    for (int times = 0; times < 2; ++times) EXPECT_EQ(scratch.rvscout(command).status, 0) << "it wrote that itself";
    scratch.write(command.back(), scratch.read(command.back()) + "edited");
    EXPECT_EQ(scratch.rvscout(command).status, 2);
    command.emplace_back("--overwrite");
    EXPECT_EQ(scratch.rvscout(command).status, 0);
  }
  EXPECT_EQ(scratch.rvscout({"report", "out", "--out", "out/report.json", "--overwrite"}).status, 2);
  EXPECT_EQ(scratch.rvscout({"init", "--top", "a", "mine.txt", "--out", "mine.txt", "--overwrite"}).status, 2);
  scratch.must({rvscout_path(), "report", "./out"});
  EXPECT_EQ(Ran(scratch, {"run", "--programs", "1"}).status, 0) << "the page is still ours";
}

// The shim gives flock the rules that it has on NFS, or makes it fail as on a mount with no locks.
TEST(RunFolder, IsLockedInAWayThatHoldsOnNfs) {
  const Scratch scratch;
  scratch.write("nfs.cpp", R"(#include <cerrno>
    #include <cstdlib>
    #include <dlfcn.h>
    #include <fcntl.h>
    extern "C" int flock(int file, int how) {
      errno = std::getenv("NO_LOCKS") ? ENOLCK : (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY ? EBADF : 0;
      return errno != 0 ? -1 : reinterpret_cast<int (*)(int, int)>(dlsym(RTLD_NEXT, "flock"))(file, how);
    })");
  scratch.must({"g++", "-shared", "-fPIC", "nfs.cpp", "-o", "nfs.so"});
  const Completed done = scratch.run({"sh", "-c", R"(export LD_PRELOAD=$PWD/nfs.so
    "$0" run --time 10m --out out >first.log 2>&1 & first=$!
    until [ -e out/run.db ]; do kill -0 $first || exit; sleep 0.01; done
    "$0" run --programs 1 --out out --resume; echo second $?
    kill $first; wait $first
    NO_LOCKS=1 "$0" run --programs 1 --out other; echo third $?)",
                                      rvscout_path()});
  EXPECT_THAT(done.output, AllOf(HasSubstr("another run is using this folder\nsecond 2"), HasSubstr("cannot lock"),
                                 HasSubstr("third 3")));
}

// Each round stands for one command, and the user writes files between them.
TEST(OutputFolder, KeepsEveryFileOfTheUsersAndNoneOfItsOwn) {
  const Words names{"a", "b c", "d/\"e\"", "d/f\ng", "h/i/j", "h/k"};
  for (u64 seed = 0; seed < 50; ++seed) {
    const Scratch scratch;
    Rng rng(seed);
    std::map<std::string, std::string> theirs;
    for (int round = 0; round < 8; ++round) {
      const std::string& name = rng.pick(names);
      if (rng.one_in(2)) scratch.write(name, theirs[name] = fmt::format("theirs {}", round));
      OutputFolder folder(scratch / "");
      if (rng.one_in(2)) {
        folder.lend(scratch / "h");
        scratch.write(fmt::format("h/tool{}/log", round), "ours");
      }
      for (const std::string& each : names) {
        if (rng.one_in(4)) folder.remove(scratch / each.substr(0, each.find('/')));
        if (!rng.one_in(2) || each.starts_with("h/")) continue;
        const std::string error = refusal([&] { folder.write(scratch / each, fmt::format("ours {}", round)); });
        EXPECT_EQ(error != "nothing was refused", theirs.contains(each)) << seed;
      }
    }
    OutputFolder(scratch / "").remove(scratch / "");
    fs::remove(scratch / ".rvscout");
    std::map<std::string, std::string> left;
    for (const auto& entry : fs::recursive_directory_iterator(scratch / "")) {
      if (entry.is_regular_file()) left[entry.path().lexically_relative(scratch / "")] = read_file(entry);
    }
    EXPECT_EQ(left, theirs) << seed;
  }
}

}  // namespace
}  // namespace rvscout
