#include "run/store/store.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>

#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {
namespace {

constexpr int kFormat = 3;
constexpr int kFormatWithoutNames = 2;     // It lacks the table `lists`, and its model is numbered in a fixed way.
constexpr int kBusyMilliseconds = 60'000;  // a run and a reader of its folder wait for each other

constexpr const char* kTables = R"(
  CREATE TABLE run (target TEXT, source_dir TEXT, strategy TEXT, generator TEXT, features TEXT, cycles INTEGER,
                    covered INTEGER, simulator TEXT, build TEXT, target_digest TEXT, rtl TEXT, options BLOB);
  CREATE TABLE model (name TEXT PRIMARY KEY, numbers BLOB);
  CREATE TABLE lists (name TEXT PRIMARY KEY, names TEXT);
  CREATE TABLE kept (id INTEGER PRIMARY KEY, elf BLOB, draft BLOB);
  CREATE TABLE ranks (rank INTEGER PRIMARY KEY, id INTEGER);
  CREATE VIEW programs AS SELECT rank, elf, draft FROM ranks JOIN kept USING (id);
  CREATE TABLE state (name TEXT PRIMARY KEY, digest TEXT, bytes BLOB))";

using Row = SQLite::Statement;

// The bytes must last until the statement has run.
void bind_blob(Row& statement, int index, std::string_view bytes) {
  statement.bindNoCopy(index, bytes.empty() ? "" : bytes.data(), static_cast<int>(bytes.size()));
}

void for_each_row(const SQLite::Database& file, const char* query, const std::function<void(Row&)>& visit) {
  for (Row row(file, query); row.executeStep();) visit(row);
}

void write_run(SQLite::Database& file, const Stored& stored, const Checkpoint& checkpoint) {
  file.exec("DELETE FROM run");
  Row row(file, "INSERT INTO run VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  SQLite::bind(row, stored.target.name, stored.target.source_dir, stored.strategy, stored.generator, stored.features,
               static_cast<i64>(stored.cycles), static_cast<i64>(stored.covered), stored.target.simulator,
               digest_of_build(), checkpoint.target_digest, checkpoint.rtl);
  bind_blob(row, 12, checkpoint.options);
  row.exec();
}

void write_model(SQLite::Database& file, const SavedModel& model) {
  Row row(file, "REPLACE INTO model VALUES (?, ?)");
  for (const auto& [name, numbers] : model.parts) {
    row.reset();
    row.bind(1, name);
    bind_blob(row, 2, {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)});
    row.exec();
  }
  Row list(file, "REPLACE INTO lists VALUES (?, ?)");
  for (const auto& [name, names] : model.lists) {
    list.reset();
    SQLite::bind(list, name, fmt::format("{}", fmt::join(names, "\n")));
    list.exec();
  }
}

void write_programs(SQLite::Database& file, const Snapshot& snapshot) {
  std::set<u64> held;
  for_each_row(file, "SELECT id FROM ranks", [&](Row& row) { held.insert(row.getColumn(0).getInt64()); });
  file.exec("DELETE FROM ranks");
  Row rank(file, "INSERT INTO ranks VALUES (NULL, ?)");
  Row program(file, "INSERT INTO kept VALUES (?, ?, ?)");
  for (const auto& [id, make] : snapshot.programs) {
    rank.reset();
    rank.bind(1, static_cast<i64>(id));
    rank.exec();
    if (held.contains(id)) continue;
    const StoredProgram kept = make();
    program.reset();
    program.bind(1, static_cast<i64>(id));
    bind_blob(program, 2, kept.elf);
    bind_blob(program, 3, kept.draft);
    program.exec();
  }
  file.exec("DELETE FROM kept WHERE id NOT IN (SELECT id FROM ranks)");
}

// New pieces go in before old ones go. Otherwise they would take the old ones' pages, which SQLite
// would first have to copy to its journal.
void write_pieces(SQLite::Database& file, const Snapshot& snapshot) {
  std::set<std::string> stale;
  for_each_row(file, "SELECT name FROM state", [&](Row& row) { stale.insert(row.getColumn(0).getString()); });
  Row insert(file, "INSERT INTO state VALUES (?, ?, ?)");
  for (const auto& [name, make] : snapshot.pieces) {
    if (stale.erase(name) != 0) continue;
    const std::string bytes = make();
    insert.reset();
    SQLite::bind(insert, name, digest(bytes));
    bind_blob(insert, 3, bytes);
    insert.exec();
  }
  Row remove(file, "DELETE FROM state WHERE name = ?");
  for (const std::string& name : stale) {
    remove.reset();
    remove.bind(1, name);
    remove.exec();
  }
}

int format_of(SQLite::Database& file) { return file.execAndGet("PRAGMA user_version"); }

// Passes `read` the file. It sees one checkpoint, though the run may still be going.
void read_from(const fs::path& run, const std::function<void(SQLite::Database&)>& read) {
  const fs::path path = run / kStoreFile;
  if (!fs::is_regular_file(path)) throw InputError("{}: not a run's folder, as it has no {}", run.string(), kStoreFile);
  try {
    // Undoing a checkpoint that was cut short takes writing. A protected file is opened for reading.
    SQLite::Database file(fs::absolute(path).string(), SQLite::OPEN_READWRITE, kBusyMilliseconds);
    const SQLite::Transaction transaction(file);
    const int format = format_of(file);
    if (format != kFormat && format != kFormatWithoutNames) {
      throw InputError("{}: it has format {}, but this version of rvscout reads formats {} and {}", path.string(),
                       format, kFormatWithoutNames, kFormat);
    }
    read(file);
  } catch (const SQLite::Exception& error) {
    throw InputError("{}: cannot read: {}", path.string(), error.what());
  }
}

}  // namespace

const std::string& digest_of_build() {
  static const std::string build = digest(read_file("/proc/self/exe"));
  return build;
}

void write_store(const fs::path& run, const Snapshot& snapshot) {
  const fs::path path = run / kStoreFile;
  const fs::path partial = fs::path(path).concat(kPartialSuffix);
  const bool is_new = !fs::exists(path);
  fs::remove(partial);
  try {
    SQLite::Database file(fs::absolute(is_new ? partial : path).string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                          kBusyMilliseconds);
    // Some builds of SQLite would write zeros over every page that is freed.
    file.exec("PRAGMA secure_delete = OFF");
    if (is_new) file.exec(fmt::format("PRAGMA journal_mode = MEMORY; PRAGMA user_version = {}", kFormat));
    SQLite::Transaction transaction(file);
    if (is_new) file.exec(kTables);
    write_run(file, snapshot.stored, snapshot.checkpoint);
    write_model(file, snapshot.stored.model);
    write_programs(file, snapshot);
    write_pieces(file, snapshot);
    transaction.commit();
  } catch (const SQLite::Exception& error) {
    fs::remove(partial);
    throw ToolError("{}: cannot write: {}", path.string(), error.what());
  }
  if (is_new) fs::rename(partial, path);
}

bool is_store(const fs::path& run) try {
  if (!fs::is_regular_file(run / kStoreFile)) return false;
  SQLite::Database file(fs::absolute(run / kStoreFile).string(), SQLite::OPEN_READWRITE, kBusyMilliseconds);
  file.exec("SELECT target, strategy, generator, features FROM run LIMIT 0");
  return true;
} catch (const SQLite::Exception&) {
  return false;
}

// Opening it has made SQLite play back and remove any journal.
void remove_store(const fs::path& run) {
  if (is_store(run)) fs::remove(run / kStoreFile);
}

Stored read_store(const fs::path& run) {
  Stored stored;
  read_from(run, [&](SQLite::Database& file) {
    for_each_row(file, "SELECT * FROM run", [&](Row& row) {
      stored.target = {row.getColumn("target").getString(), row.getColumn("source_dir").getString(),
                       row.getColumn("simulator").getString()};
      stored.strategy = row.getColumn("strategy").getString();
      stored.generator = row.getColumn("generator").getString();
      stored.features = row.getColumn("features").getString();
      stored.cycles = row.getColumn("cycles").getInt64();
      stored.covered = row.getColumn("covered").getInt64();
    });
    for_each_row(file, "SELECT name, numbers FROM model", [&](Row& row) {
      const std::string bytes = row.getColumn(1).getString();
      std::vector<double>& numbers = stored.model.parts[row.getColumn(0).getString()];
      numbers.resize(bytes.size() / sizeof(double));
      std::copy_n(bytes.data(), numbers.size() * sizeof(double), reinterpret_cast<char*>(numbers.data()));
    });
    stored.model_lacks_names = format_of(file) == kFormatWithoutNames;
    if (!stored.model_lacks_names) {
      for_each_row(file, "SELECT name, names FROM lists", [&](Row& row) {
        const std::string lines = row.getColumn(1).getString();
        Names& names = stored.model.lists[row.getColumn(0).getString()];
        for (const std::string_view name : split(lines, "\n")) names.emplace_back(name);
      });
    }
    for_each_row(file, "SELECT elf, draft FROM programs ORDER BY rank", [&](Row& row) {
      stored.programs.push_back({row.getColumn(0).getString(), row.getColumn(1).getString()});
    });
  });
  return stored;
}

Checkpoint read_checkpoint(const fs::path& run) {
  Checkpoint checkpoint;
  read_from(run, [&](SQLite::Database& file) {
    if (file.execAndGet("SELECT build FROM run").getString() != digest_of_build()) {
      refuse_to_resume(run, "another build of rvscout wrote it");
    }
    for_each_row(file, "SELECT target_digest, rtl, options FROM run", [&](Row& row) {
      checkpoint = {row.getColumn(0).getString(), row.getColumn(1).getString(), row.getColumn(2).getString()};
    });
    for_each_row(file, "SELECT name, digest, bytes FROM state", [&](Row& row) {
      const std::string& bytes = checkpoint.pieces[row.getColumn(0).getString()] = row.getColumn(2).getString();
      if (digest(bytes) != row.getColumn(1).getString()) refuse_to_resume(run, "its checkpoint is damaged");
    });
  });
  return checkpoint;
}

void refuse_to_resume(const fs::path& run, std::string_view reason) {
  throw InputError("{}: cannot resume, as {}. To start from its programs and model, pass --from {} and a new --out.",
                   run.string(), reason, shell_word(run));
}

}  // namespace rvscout
