// A core's RTL after elaboration: parameters have their values, generate blocks are unrolled, and
// code that a constant turns off is gone. It is plain data, whose parts refer to each other by index.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/bits.hpp"

namespace rvscout {

struct Design {
  struct Place {
    u32 file = 0;  // in `files`
    u32 line = 0;
    u32 column = 0;

    auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  // An enumeration has the type of its values.
  struct Type {
    enum class Kind : u8 { bits, structure, overlay, packed_array, unpacked_array, other };
    struct Member {
      std::string name;
      u32 type = 0;

      bool operator==(const Member&) const = default;
    };

    Kind kind = Kind::other;  // an overlay is a union, and `other` has no bits, like a string or an interface
    u32 width = 0;            // of an unpacked array, that of one element
    int left = 0;             // the declared range, of bits or of an array's elements
    int right = 0;
    bool is_signed = false;
    u32 element = 0;              // the type of an array's elements
    std::vector<Member> members;  // from the most significant

    bool operator==(const Type&) const = default;
  };

  struct Net {
    enum class Direction : u8 { none, input, output, inout };

    std::string name;    // within the module, after any generate blocks, as in "lane[2].valid"
    std::string symbol;  // the last part of the name, as Verilator spells it in C++
    Direction direction = Direction::none;
    u32 type = 0;
    std::string enumeration;  // as in "pkg::state_t", if it is declared with one from a package
    Place place;

    bool operator==(const Net&) const = default;
  };

  struct Parameter {
    std::string name;
    std::string value;  // a literal such as 32'h10, or empty if it is an array
    std::string enumeration;
    bool is_local = false;
    Place place;

    bool operator==(const Parameter&) const = default;
  };

  struct Expression {
    // Verilator's name for the operation, such as "and" or "sel". The leaves are "const", "net", and
    // "unknown" for what is no net of the module, such as a function's result.
    std::string operation;
    std::string literal;  // of a constant
    u32 net = 0;          // in the module's `nets`
    std::vector<Expression> operands;

    bool operator==(const Expression&) const = default;
  };

  // A continuous one.
  struct Assignment {
    Expression target;
    Expression value;
    Place place;

    bool operator==(const Assignment&) const = default;
  };

  // An `if` whose condition is not constant.
  struct Branch {
    Place place;
    Expression condition;
    // The lines of the coverage counters within each arm, apart from the arm's own.
    std::set<u32> then_lines;
    std::set<u32> else_lines;

    bool operator==(const Branch&) const = default;
  };

  // The use of one module within another.
  struct Cell {
    struct Connection {
      u32 port = 0;      // in the nets of the inner module
      Expression value;  // in the outer module

      bool operator==(const Connection&) const = default;
    };

    std::string name;  // after any generate blocks
    u32 module = 0;
    std::vector<Connection> connections;  // without the ports that are left open
    Place place;

    bool operator==(const Cell&) const = default;
  };

  // A module or an interface, once for each set of parameter values.
  struct Module {
    std::string name;  // as in the source
    Place place;
    std::vector<Parameter> parameters;
    std::vector<Net> nets;  // its ports too, in the order of their declarations
    std::vector<Assignment> assignments;
    std::vector<Branch> branches;
    std::vector<Cell> cells;
    std::set<u32> counted_lines;  // those with a counter of line or branch coverage that can still run

    [[nodiscard]] std::optional<u32> find_net(std::string_view net) const;
    bool operator==(const Module&) const = default;
  };

  struct Instance {
    std::string path;  // from the top module's name, as the group of a coverage point has it
    u32 module = 0;
    u32 parent = 0;  // the top one is its own parent
    u32 cell = 0;    // in the parent's module

    bool operator==(const Instance&) const = default;
  };

  struct Package {
    std::string name;
    std::set<std::string> constants;  // its parameters, and the members of its enumerations

    bool operator==(const Package&) const = default;
  };

  std::vector<std::string> files;  // as Verilator names them: absolute, or from the root of the sources
  std::vector<Type> types;
  std::vector<Module> modules;      // the top one is first
  std::vector<Instance> instances;  // in the order of their paths, so each comes after its parent
  std::vector<Package> packages;    // in the order of their names

  [[nodiscard]] const Module& top() const { return modules.front(); }
  // Null if the top module has no such port.
  [[nodiscard]] const Net* find_port(std::string_view name) const;
  // The innermost instance that holds the path, which may go on into a generate block or a net.
  // This is how a coverage point refers to the design, by its group.
  [[nodiscard]] std::optional<u32> instance_at(std::string_view path) const;

  bool operator==(const Design&) const = default;
};

// Whether a literal such as 4'h0 has no bit set or unknown.
bool is_zero_literal(std::string_view literal);

// For a cache. The number rises whenever the same dump would give other bytes.
constexpr int kDesignFormat = 2;
std::string design_to_bytes(const Design& design);
Design design_from_bytes(std::string bytes);

}  // namespace rvscout
