// The lists and layouts in this file are those of format 2. They must not follow later changes elsewhere.
#include "run/store/released_model.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kClasses =
    "alu,alu_imm,upper,shift,mul,div,bitmanip,load,store,atomic,branch,jump,csr,fence,system,custom";
constexpr std::string_view kScenarios = "loop,call,hint,illegal,mode,pmp,wait,guarded_fetch,self_modify,halt";
constexpr std::string_view kIllegalSorts =
    "illegal short,illegal registers,illegal immediate,illegal system,absent csr";
constexpr std::string_view kFamilies =
    "kind,subject,form,values,dependence,twists,interrupt,stalls,setting,sequence,halted,held up";
constexpr std::string_view kTwists =
    "taken,backward,far,misaligned,alias,stride,guarded,user,interrupt,pulse,aimed,compressed,step,trigger,focus";
constexpr std::string_view kSummaryEnd =
    "any sources,recent sources,same sources,zero sources,fresh sources,corner sources,adjacent sources,"
    "fetch wait,data wait,far program,nested program,nmi program,reset program,first packet,one";

// Every op, in the order in which a target's ops were numbered. The target's custom ops came last.
constexpr std::string_view kOps =
    "lui auipc jal jalr beq bne blt bge bltu bgeu lb lh lw lbu lhu sb sh sw addi slti sltiu xori ori andi slli srli "
    "srai add sub sll slt sltu xor srl sra or and fence ecall ebreak lwu ld sd addiw slliw srliw sraiw addw subw "
    "sllw srlw sraw fence.i csrrw csrrs csrrc csrrwi csrrsi csrrci mret wfi dret mul mulh mulhsu mulhu mulw div "
    "divu rem remu divw divuw remw remuw lr.w sc.w amoswap.w amoadd.w amoxor.w amoand.w amoor.w amomin.w amomax.w "
    "amominu.w amomaxu.w lr.d sc.d amoswap.d amoadd.d amoxor.d amoand.d amoor.d amomin.d amomax.d amominu.d "
    "amomaxu.d sh1add sh2add sh3add add.uw sh1add.uw sh2add.uw sh3add.uw slli.uw andn orn xnor clz ctz cpop max "
    "maxu min minu sext.b sext.h rol ror rori orc.b zext.h rev8 clzw ctzw cpopw rolw rorw roriw clmul clmulh clmulr "
    "bclr bclri bext bexti binv binvi bset bseti czero.eqz czero.nez c.addi4spn c.lw c.sw c.nop c.addi c.li "
    "c.addi16sp c.lui c.srli c.srai c.andi c.sub c.xor c.or c.and c.j c.beqz c.bnez c.slli c.lwsp c.jr c.mv "
    "c.ebreak c.jalr c.add c.swsp c.jal c.ld c.sd c.addiw c.subw c.addw c.ldsp c.sdsp c.lbu c.lhu c.lh c.sb c.sh "
    "c.zext.b c.sext.b c.zext.h c.sext.h c.not c.mul c.zext.w ";

// A trait's key holds its family, its sort and then 22 bits of fact.
constexpr unsigned kFactBits = 22;
constexpr u32 kSortsInAFamily = 32;
enum Family : u8 { kSubject = 1, kForm, kValues, kDependence, kSequence = 9, kHalted, kHeldUp };
constexpr u32 kClassSorts = 16;
constexpr u32 kCsrSort = 12;
constexpr u32 kPmpSort = 21;
constexpr u32 kIllegalSort = 19;
constexpr u32 kKindSorts = 26;

struct Unpacked {
  u32 family = 0;
  u32 sort = 0;
  u32 member = 0;
  u32 detail = 0;
};

// Takes the op or the kind that a trait names out of its fact.
Unpacked unpack(double saved) {
  const auto key = static_cast<u32>(std::clamp(saved, 0., double{~0U}));
  const u32 family = (key >> kFactBits) / kSortsInAFamily;
  const u32 sort = (key >> kFactBits) % kSortsInAFamily;
  const u32 fact = key & low_mask(kFactBits);
  const auto member_above = [&](unsigned bits) {
    return Unpacked{family, sort, fact >> bits, static_cast<u32>(fact & low_mask(bits))};
  };
  const bool is_about_op = sort < kKindSorts && sort != kIllegalSort && sort != kPmpSort && sort != kCsrSort;
  constexpr u32 kDelivered = 1U << 9;
  if (family == kSubject && is_about_op) return member_above(0);
  if (family == kForm && is_about_op) return member_above(12);
  if (family == kForm && sort == kCsrSort) return {family, sort, fact & 0x1ff, fact >> 9};
  if (family == kValues && is_about_op) return member_above(8);
  if (family == kDependence && (fact & kDelivered) != 0) {
    return {family, sort, (fact & ~kDelivered) >> 3, fact & (kDelivered | 7)};
  }
  if (family == kSequence || family == kHalted) return member_above(2);
  if (family == kHeldUp) return member_above(0);
  return {family, sort, 0, fact};
}

void append(Names& names, std::string_view list, std::string_view prefix = "") {
  for (const std::string_view name : split(list, ",")) names.push_back(fmt::format("{}{}", prefix, name));
}

void pad(Names& names, std::size_t size) {
  while (names.size() < size) names.push_back(fmt::format("spare {}", names.size()));
}

Names summary_names() {
  Names names;
  append(names, kClasses, "kind ");
  append(names, kScenarios, "kind ");
  pad(names, 32);
  append(names, kTwists, "twist ");
  pad(names, 48);
  append(names, kSummaryEnd);
  pad(names, 64);
  return names;
}

// The ops that the profile would have had, in their order.
std::vector<const Op*> ops_of(const Profile& profile) {
  const auto custom = std::span(profile.set().ops()).last(profile.custom_ops.size());
  const std::size_t standard = profile.set().ops().size() - custom.size();
  std::vector<const Op*> ops;
  for (const std::string_view name : split(kOps, " ")) {
    // An op that the profile has only through a later extension, as Zbkb gives `andn`, was absent.
    const Op* op = profile.set().find(name);
    if (op != nullptr && op->id < standard && profile.isa.extensions.has_all(op->needs)) ops.push_back(op);
  }
  for (const Op& op : custom) ops.push_back(&op);
  return ops;
}

// A trait that names an op also gives the op's class, which shows whether the list is the right one.
bool agrees(std::span<const Op* const> ops, std::span<const Unpacked> traits, const Names& sorts) {
  return std::ranges::all_of(traits, [&](const Unpacked& trait) {
    if (trait.family != kForm || trait.sort >= kClassSorts) return true;
    return trait.member < ops.size() && kClassNames.at(index_of(ops[trait.member]->cls)) == sorts[trait.sort];
  });
}

}  // namespace

SavedModel name_released_model(const SavedModel& numbered, std::span<const Profile* const> candidates) {
  if (numbered.empty()) return {};
  SavedModel model = numbered;
  model.lists["summary"] = summary_names();
  append(model.lists["families"], kFamilies);
  Names& sorts = model.lists["sorts"];
  for (const std::string_view list : {kClasses, kScenarios, kIllegalSorts}) append(sorts, list);

  std::vector<Unpacked> traits;
  model.parts.erase("trait keys");
  for (const double key : numbered.part("trait keys")) {
    const Unpacked& trait = traits.emplace_back(unpack(key));
    model.parts["trait families"].push_back(trait.family);
    model.parts["trait sorts"].push_back(trait.sort);
    model.parts["trait members"].push_back(trait.member);
    model.parts["trait details"].push_back(trait.detail);
  }

  const auto shares = numbered.part("group shares", std::size_t{kSortsInAFamily} * kSortsInAFamily);
  std::vector<double>& named_shares = model.parts["group shares"] = {};
  for (std::size_t family = 0; !shares.empty() && family < model.list("families").size(); ++family) {
    const auto row = shares.subspan(family * kSortsInAFamily, sorts.size());
    named_shares.insert(named_shares.end(), row.begin(), row.end());
  }

  for (const Profile* profile : candidates) {
    const std::vector<const Op*> ops = ops_of(*profile);
    if (!agrees(ops, traits, sorts)) continue;
    for (const Op* op : ops) model.lists["ops"].emplace_back(op->name);
    break;
  }
  return model;
}

}  // namespace rvscout
