#include "sim/language/verilog.hpp"

#include <fmt/core.h>
#include <stdexcept>

namespace rvscout {
inline namespace verilog {
namespace {

thread_local Writer* current_writer = nullptr;

Expr infix(const Expr& a, std::string_view sign, const Expr& b) {
  return Expr(fmt::format("({} {} {})", a.text, sign, b.text));
}

// The functions are those of rvscout_tb_pkg.
Expr call(std::string_view function, const Expr& argument) {
  return Expr(fmt::format("{}({})", function, argument.text));
}

}  // namespace

Writer::Writer(unsigned lanes) : lanes_(lanes) { current_writer = this; }
Writer::~Writer() { current_writer = nullptr; }
Writer& Writer::current() { return *current_writer; }

void Writer::task(std::string_view name, const std::function<void()>& body) {
  tasks_ += fmt::format("\ntask {};\n", name);
  depth_ = 1;
  body();
  tasks_ += "endtask\n";
}

std::string Writer::declare(std::string name, std::string_view dimension) {
  if (name.empty()) name = fmt::format("v{}", ++variables_);
  declarations_ += fmt::format("logic [63:0] {}{};\n", name, dimension);
  return name;
}

void Writer::statement(const std::string& text) { tasks_ += fmt::format("{:{}}{}\n", "", 2 * depth_, text); }

void Writer::block(const std::string& head, const std::function<void()>& body) {
  statement(head + " begin");
  ++depth_;
  body();
  --depth_;
  statement("end");
}

Expr::Expr(u64 value) : text(fmt::format("64'h{:x}", value)) {}

Expr operator!(const Expr& a) { return Expr("(!" + a.text + ")"); }
Expr operator~(const Expr& a) { return Expr("(~" + a.text + ")"); }
Expr operator+(const Expr& a, const Expr& b) { return infix(a, "+", b); }
Expr operator-(const Expr& a, const Expr& b) { return infix(a, "-", b); }
Expr operator*(const Expr& a, const Expr& b) { return infix(a, "*", b); }
Expr operator%(const Expr& a, const Expr& b) { return infix(a, "%", b); }
Expr operator&(const Expr& a, const Expr& b) { return infix(a, "&", b); }
Expr operator|(const Expr& a, const Expr& b) { return infix(a, "|", b); }
Expr operator^(const Expr& a, const Expr& b) { return infix(a, "^", b); }
Expr operator<<(const Expr& a, const Expr& b) { return infix(a, "<<", b); }
Expr operator>>(const Expr& a, const Expr& b) { return infix(a, ">>", b); }
Expr operator&&(const Expr& a, const Expr& b) { return infix(a, "&&", b); }
Expr operator||(const Expr& a, const Expr& b) { return infix(a, "||", b); }
Expr operator==(const Expr& a, const Expr& b) { return infix(a, "===", b); }
Expr operator!=(const Expr& a, const Expr& b) { return infix(a, "!==", b); }
Expr operator<(const Expr& a, const Expr& b) { return infix(a, "<", b); }
Expr operator>(const Expr& a, const Expr& b) { return infix(a, ">", b); }
Expr operator>=(const Expr& a, const Expr& b) { return infix(a, ">=", b); }

Word& Word::operator=(const Expr& value) {
  Writer::current().statement(fmt::format("{} = {};", text, value.text));
  return *this;
}

Otherwise when(const Expr& condition, const std::function<void()>& action) {
  Writer::current().block(fmt::format("if ({})", condition.text), action);
  return {};
}

void repeat_while(const std::function<Expr()>& condition, const std::function<void()>& action) {
  Writer& writer = Writer::current();
  const std::size_t before = writer.text().size();
  const Expr test = condition();
  if (writer.text().size() != before) throw std::logic_error("a loop's condition would be worked out only once");
  writer.block(fmt::format("while ({})", test.text), action);
}

Expr pick(const Expr& condition, const Expr& if_true, const Expr& if_false) {
  return Expr(fmt::format("({} ? {} : {})", condition.text, if_true.text, if_false.text));
}

Expr bytes_selected(const Expr& strobe) { return call("byte_mask", strobe); }
Expr unknown_word() { return Expr(std::string("64'hx")); }
Expr is_unknown(const Expr& value) { return call("unknown", value); }
Expr known(const Expr& value) { return call("known_bits", value); }

void WordArray::resize(const Expr& size) {
  Writer::current().statement(fmt::format("{} = new[32'({})];", name_, size.text));
}

Expr WordArray::get(const Expr& index) const { return Expr(fmt::format("{}[{}]", name_, index.text)); }

void WordArray::set(const Expr& index, const Expr& value) {
  Writer::current().statement(fmt::format("{} = {};", get(index).text, value.text));
}

}  // namespace verilog
}  // namespace rvscout
