#include "design/netlist/design.hpp"

#include <algorithm>
#include <cereal/types/set.hpp>

#include "base/bytes.hpp"

namespace rvscout {

template <class Archive>
void serialize(Archive& archive, Design::Type::Member& member) {
  archive(member.name, member.type);
}
template <class Archive>
void serialize(Archive& archive, Design::Type& type) {
  archive(type.kind, type.width, type.left, type.right, type.is_signed, type.element, type.members);
}
template <class Archive>
void serialize(Archive& archive, Design::Net& net) {
  archive(net.name, net.symbol, net.direction, net.type, net.enumeration, net.place);
}
template <class Archive>
void serialize(Archive& archive, Design::Parameter& parameter) {
  archive(parameter.name, parameter.value, parameter.enumeration, parameter.is_local, parameter.place);
}
template <class Archive>
void serialize(Archive& archive, Design::Expression& expression) {
  archive(expression.operation, expression.literal, expression.net, expression.operands);
}
template <class Archive>
void serialize(Archive& archive, Design::Assignment& assignment) {
  archive(assignment.target, assignment.value, assignment.place);
}
template <class Archive>
void serialize(Archive& archive, Design::Branch& branch) {
  archive(branch.place, branch.condition, branch.then_lines, branch.else_lines);
}
template <class Archive>
void serialize(Archive& archive, Design::Cell::Connection& connection) {
  archive(connection.port, connection.value);
}
template <class Archive>
void serialize(Archive& archive, Design::Cell& cell) {
  archive(cell.name, cell.module, cell.connections, cell.place);
}
template <class Archive>
void serialize(Archive& archive, Design::Module& module) {
  archive(module.name, module.place, module.parameters, module.nets, module.assignments, module.branches, module.cells,
          module.counted_lines);
}
template <class Archive>
void serialize(Archive& archive, Design::Instance& instance) {
  archive(instance.path, instance.module, instance.parent, instance.cell);
}
template <class Archive>
void serialize(Archive& archive, Design::Package& package) {
  archive(package.name, package.constants);
}
template <class Archive>
void serialize(Archive& archive, Design& design) {
  archive(design.files, design.types, design.modules, design.instances, design.packages);
}

std::string design_to_bytes(const Design& design) { return to_bytes(design); }

Design design_from_bytes(std::string bytes) {
  Design design;
  from_bytes(std::move(bytes), design);
  return design;
}

std::optional<u32> Design::Module::find_net(std::string_view net) const {
  const auto found = std::ranges::find(nets, net, &Net::name);
  return found == nets.end() ? std::nullopt : std::optional<u32>(found - nets.begin());
}

const Design::Net* Design::find_port(std::string_view name) const {
  const std::optional<u32> net = top().find_net(name);
  return net && top().nets[*net].direction != Net::Direction::none ? &top().nets[*net] : nullptr;
}

std::optional<u32> Design::instance_at(std::string_view path) const {
  while (true) {
    const auto found = std::ranges::lower_bound(instances, path, std::less<>(), &Instance::path);
    if (found != instances.end() && found->path == path) return found - instances.begin();
    const std::size_t dot = path.rfind('.');
    if (dot == std::string_view::npos) return std::nullopt;
    path = path.substr(0, dot);
  }
}

bool is_zero_literal(std::string_view literal) {
  const std::size_t digits = literal.find_first_not_of("sbodh", literal.find('\'') + 1);
  return digits != std::string_view::npos && literal.find_first_not_of('0', digits) == std::string_view::npos;
}

}  // namespace rvscout
