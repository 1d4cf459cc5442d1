#include "design/attach/init.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <regex>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "design/attach/survey.hpp"
#include "design/attach/wiring.hpp"
#include "design/netlist/design.hpp"

namespace rvscout {
namespace {

std::string quoted(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return stream.str();
}

std::string list_line(std::string_view key, const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += items.size() > 1 ? fmt::format("\n  {},", quoted(item)) : quoted(item);
  return items.empty() ? "" : fmt::format("{} = [{}{}]\n", key, text, items.size() > 1 ? "\n" : "");
}

// RVFI's ports, or the logic that drives them, are usually behind a macro. This keeps each macro that
// brings in more of the sources.
void enable_rvfi(Rtl& rtl) {
  const std::string verilator = verilator_version();
  SourceLines lines = elaborate(rtl, rtl.root, verilator).trace_lines;
  for (const std::string_view macro : kTraceMacros) {
    rtl.defines.emplace_back(macro);
    Elaboration with = elaborate(rtl, rtl.root, verilator);
    const bool has_rvfi = with.design && std::ranges::any_of(with.design->top().nets, [](const Design::Net& net) {
                            return net.direction == Design::Net::Direction::output && mentions(net.name, "rvfi_valid");
                          });
    if (has_rvfi && with.trace_lines != lines) {
      lines = std::move(with.trace_lines);
    } else {
      rtl.defines.pop_back();
    }
  }
}

// Verilator refuses a variable with both kinds of assignment even where they are to different bits.
Built build_leniently(Rtl& rtl) {
  try {
    return build_model(rtl, Flavour::fast);
  } catch (const InputError& error) {
    if (std::string_view(error.what()).find("%Error-BLKANDNBLK") == std::string_view::npos) throw;
  }
  rtl.verilator_args.emplace_back("-Wno-BLKANDNBLK");
  return build_model(rtl, Flavour::fast);
}

std::string rtl_section(const Rtl& rtl) {
  std::string text = fmt::format("[rtl]\ntop = {}\n# Paths are relative to this file.\n{}{}{}{}", quoted(rtl.top),
                                 list_line("files", rtl.files), list_line("include_dirs", rtl.include_dirs),
                                 list_line("defines", rtl.defines), list_line("verilator_args", rtl.verilator_args));
  for (const std::string& each : rtl.parameters) {
    const std::size_t equals = each.find('=');
    text += fmt::format("parameters.{} = {}\n", quoted(each.substr(0, equals)), quoted(each.substr(equals + 1)));
  }
  return text;
}

std::string bus_section(const BusSpec& bus) {
  std::string text =
      fmt::format("\n[[bus]]\nprotocol = \"{}\"\ncarries = \"{}\"\n{}", kProtocolNames.at(index_of(bus.protocol)),
                  kCarriesNames.at(index_of(bus.carries)), bus.word_address ? "word_address = true\n" : "");
  for (const BusSignal& signal : signals_of(bus.protocol)) {
    const auto wire = bus.wires.find(signal.key);
    if (wire != bus.wires.end()) text += fmt::format("{} = \"{}\"\n", signal.key, to_text(wire->second));
  }
  return text;
}

std::string port_sections(const Wiring& wiring) {
  const Ports& ports = wiring.ports;
  std::vector<std::string> clocks(ports.clocks.size());
  std::ranges::transform(ports.clocks, clocks.begin(), &Wire::port);
  std::string text = fmt::format(
      "\n# The ports were matched by their names. A \"!\" marks one that is active low.\n[ports]\n{}reset = \"{}\"\n",
      clocks.empty() ? "clock = \"\"\n" : list_line("clock", clocks), to_text(ports.reset));
  if (!ports.random_start) text += "random_start = false  # probed\n";
  for (const auto& [wire, value] : ports.ties) text += fmt::format("tie.{} = {:#x}\n", quoted(wire.port), value);
  if (!wiring.others.empty())
    text += fmt::format("# Unless [interrupts] names them, these inputs are held at zero: {}\n",
                        fmt::join(wiring.others, ", "));
  for (const BusSpec& bus : ports.buses) text += bus_section(bus);
  if (!ports.trace.absent()) return text + fmt::format("\n[trace]\nrvfi = \"{}\"\n", ports.trace.rvfi_prefix);
  return text +
         "\n# There is no RVFI port, so the core is checked through its bus writes and self-checking code.\n"
         "# To check every instruction, name its PC and register write in a [trace] section.\n";
}

std::string core_sections(const Survey& survey, bool declared) {
  constexpr std::string_view kMark = "  # probed";
  std::string text =
      "\n# Confirm each probed value against your specification: a stuck bit can look like a legal choice.\n";
  text += fmt::format("[core]\nisa = \"{}\"{}\n", survey.isa, declared ? "" : kMark);
  for (const std::string& line : survey.core) text += fmt::format("{}{}\n", line, kMark);
  if (!survey.csrs.empty()) text += "\n[csr]\n";
  for (const std::string& line : survey.csrs) text += fmt::format("{}{}\n", line, kMark);
  if (!survey.interrupts.empty()) text += "\n[interrupts]\n";
  for (const auto& [line, wire] : survey.interrupts)
    text += fmt::format("{} = \"{}\"{}\n", interrupt_name(line), to_text(wire), kMark);
  if (!survey.suspects.empty()) text += "\n# Suspected bugs. A run reports them until they are fixed or waived.\n";
  for (const std::string& line : survey.suspects) text += fmt::format("#   {}\n", line);
  return text +
         "\n# Programs use 1 MiB from the reset address, unless [[memory]] sections give the real "
         "map.\n[generator]\nban = []\n";
}

}  // namespace

Proposal propose_target(Rtl rtl, const fs::path& path, const std::map<std::string, u64>& ties,
                        const std::optional<Isa>& declared) {
  rtl.root = fs::weakly_canonical(fs::absolute(path)).parent_path();
  fs::create_directories(rtl.root);
  for (std::vector<std::string>* paths : {&rtl.files, &rtl.include_dirs}) {
    for (std::string& each : *paths) each = fs::relative(each, rtl.root);
  }
  enable_rvfi(rtl);
  Model model(build_leniently(rtl));
  Wiring wiring = guess_wiring(model.ports());
  for (const auto& tie : ties) {
    std::erase_if(wiring.ports.ties, [&](const auto& guess) { return guess.first.port == tie.first; });
    wiring.ports.ties.push_back({{tie.first}, tie.second});
  }
  const auto head = [&] {
    return fmt::format("# A target for rvscout, written by `rvscout init`.\nformat = 1\n\n{}{}", rtl_section(rtl),
                       port_sections(wiring));
  };
  const std::string unknown_core = "\n[core]\nisa = \"rv32i\"\n";
  if (!wiring.missing.empty()) return {head() + unknown_core, wiring.missing};

  for (int attempt = 0; attempt < 4; ++attempt) {
    Prober prober(parse_target(head() + unknown_core, path), model);
    if (auto survey = survey_core(prober, wiring.interrupts, declared)) {
      if (!wiring.ports.random_start)
        survey->suspects.emplace_back("it runs only if every signal that is neither reset nor driven starts at zero");
      return {head() + core_sections(*survey, declared.has_value()), {}, survey->suspects};
    }
    wiring.ports.reset.inverted = !wiring.ports.reset.inverted;
    wiring.ports.random_start = attempt != 1 && attempt != 2;
  }
  return {head() + unknown_core,
          {"ports.tie and [[bus]], as the core does not run with the ports as they were matched", "[core]"}};
}

}  // namespace rvscout
