#include "campaign/store.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "program/elf.hpp"
#include "sim/message.hpp"

namespace rvscout {
namespace {

constexpr int kFormat = 2;

// Any change to drafts, to their binding or to the target shows in what a long draft becomes.
std::string identify_generator(JobLoader& loader) {
  Rng rng(1);
  const Job job = loader.drafter().program([&] { return Recipe::swarm(rng); }, rng);
  const Program& program = loader.load(job);
  return digest(to_bytes(sizeof(Item), program.bytes, to_text(program.schedule)));
}

std::string features_of(const Drafter& drafter) {
  std::string names;
  for (std::size_t kind = kClassCount; kind < kKindCount; ++kind) {
    if (drafter.offers(kind)) (names += kind_name(kind)) += ' ';
  }
  for (std::size_t knob = 0; knob < kKnobCount; ++knob) {
    if (drafter.offers(static_cast<Knob>(knob))) (names += kKnobs.at(knob).name) += ' ';
  }
  return names;
}

void bind_blob(SQLite::Statement& statement, int index, std::string_view bytes) {
  statement.bind(index, bytes.data(), static_cast<int>(bytes.size()));
}

}  // namespace

void Stored::keep(const Job& job, JobLoader& loader, const Isa& isa) {
  if (programs.empty()) {
    generator = identify_generator(loader);
    features = features_of(loader.drafter());
  }
  const Draft* draft = std::get_if<Draft>(&job);
  programs.push_back({to_elf(loader.load(job), isa), draft != nullptr ? to_bytes(*draft) : ""});
}

std::vector<Job> Stored::jobs(JobLoader& loader) const {
  // A program's bytes do not show which scenarios and knobs made them.
  const std::string offered = " " + features_of(loader.drafter());
  for (const std::string_view name : split(features, " ")) {
    if (!mentions(offered, fmt::format(" {} ", name))) return {};
  }
  const bool same_generator = generator == identify_generator(loader);
  std::vector<Job> all;
  for (const Kept& kept : programs) {
    Program program = parse_elf(kept.elf, fmt::format("a program in {}", kStoreFile));
    if (!loader.suits(program)) continue;
    Draft draft;
    if (same_generator && !kept.draft.empty()) from_bytes(kept.draft, draft);
    const bool same = !draft.packets.empty() && loader.load(draft).schedule == program.schedule;
    all.push_back(same ? Job(std::move(draft)) : Job(std::move(program)));
  }
  return all;
}

void write_store(const fs::path& run, const Stored& stored) {
  const fs::path path = run / kStoreFile;
  const fs::path partial = path.string() + ".partial";
  fs::remove(partial);
  try {
    SQLite::Database file(partial.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    file.exec(fmt::format("PRAGMA journal_mode = OFF; PRAGMA user_version = {}", kFormat));
    SQLite::Transaction transaction(file);
    file.exec(
        "CREATE TABLE run (target TEXT, source_dir TEXT, strategy TEXT, generator TEXT, features TEXT, cycles INTEGER, "
        ""
        "covered INTEGER, simulator TEXT);"
        "CREATE TABLE model (name TEXT PRIMARY KEY, numbers BLOB);"
        "CREATE TABLE programs (rank INTEGER PRIMARY KEY, elf BLOB, draft BLOB)");
    SQLite::Statement row(file, "INSERT INTO run VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    SQLite::bind(row, stored.target.name, stored.target.source_dir, stored.strategy, stored.generator, stored.features,
                 static_cast<i64>(stored.cycles), static_cast<i64>(stored.covered), stored.target.simulator);
    row.exec();
    SQLite::Statement part(file, "INSERT INTO model VALUES (?, ?)");
    for (const auto& [name, numbers] : stored.model) {
      part.reset();
      part.bind(1, name);
      bind_blob(part, 2, {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)});
      part.exec();
    }
    SQLite::Statement program(file, "INSERT INTO programs VALUES (NULL, ?, ?)");
    for (const Stored::Kept& kept : stored.programs) {
      program.reset();
      bind_blob(program, 1, kept.elf);
      bind_blob(program, 2, kept.draft);
      program.exec();
    }
    transaction.commit();
  } catch (const SQLite::Exception& error) {
    throw ToolError("{}: cannot write: {}", path.string(), error.what());
  }
  fs::rename(partial, path);
}

Stored read_store(const fs::path& run) {
  const fs::path path = run / kStoreFile;
  if (!fs::is_regular_file(path))
    throw InputError("{}: not the folder of a finished run, as it has no {}", run.string(), kStoreFile);
  try {
    const SQLite::Database file(path.string());
    const auto rows = [&](const char* query, const auto& visit) {
      for (SQLite::Statement row(file, query); row.executeStep();) visit(row);
    };
    int format = 0;
    rows("PRAGMA user_version", [&](SQLite::Statement& row) { format = row.getColumn(0); });
    if (format < 1 || format > kFormat)
      throw InputError("{}: it has format {}, but this version of rvscout reads {}", path.string(), format, kFormat);
    Stored stored;
    rows("SELECT * FROM run", [&](SQLite::Statement& row) {
      stored.target = {row.getColumn("target").getString(), row.getColumn("source_dir").getString()};
      if (format >= 2) stored.target.simulator = row.getColumn("simulator").getString();
      stored.strategy = row.getColumn("strategy").getString();
      stored.generator = row.getColumn("generator").getString();
      stored.features = row.getColumn("features").getString();
      stored.cycles = row.getColumn("cycles").getInt64();
      stored.covered = row.getColumn("covered").getInt64();
    });
    rows("SELECT name, numbers FROM model", [&](SQLite::Statement& row) {
      const std::string bytes = row.getColumn(1).getString();
      std::vector<double>& numbers = stored.model[row.getColumn(0).getString()];
      numbers.resize(bytes.size() / sizeof(double));
      std::copy_n(bytes.data(), numbers.size() * sizeof(double), reinterpret_cast<char*>(numbers.data()));
    });
    rows("SELECT elf, draft FROM programs ORDER BY rank", [&](SQLite::Statement& row) {
      stored.programs.push_back({row.getColumn(0).getString(), row.getColumn(1).getString()});
    });
    return stored;
  } catch (const SQLite::Exception& error) {
    throw InputError("{}: cannot read: {}", path.string(), error.what());
  }
}

}  // namespace rvscout
