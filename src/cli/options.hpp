// What the commands' parsers share.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "base/text.hpp"
#include "status.hpp"

namespace rvscout {

// CLI11 alone would wrap a negative number around, and read "010" as octal.
inline CLI::Validator whole_number(u64 lowest, u64 highest = std::numeric_limits<i64>::max()) {
  return {[=](std::string& text) -> std::string {
            const std::optional<i64> value = parse_integer(text);
            if (!value || text.starts_with('-') || static_cast<u64>(*value) < lowest ||
                static_cast<u64>(*value) > highest) {
              return fmt::format("found `{}`, but expected a whole number from {} to {}", text, lowest, highest);
            }
            text = std::to_string(static_cast<u64>(*value));
            return "";
          },
          ""};
}

template <class Field>
CLI::Option* add_number(CLI::App& app, const std::string& name, Field& field, const std::string& help,
                        CLI::Validator range) {
  return app.add_option(name, field, help)->transform(std::move(range))->type_name("N");
}

// Each declares a command's options, and a callback that runs it and sets the exit status.
void add_compare(CLI::App& app, int& status);
void add_coverage(CLI::App& app, int& status);
void add_iss(CLI::App& app, int& status);
void add_report(CLI::App& app, int& status);
void add_testbench(CLI::App& app, int& status);
void add_worker(CLI::App& app, int& status);

// Call once every command is declared.
void add_manual(CLI::App& app);

}  // namespace rvscout
