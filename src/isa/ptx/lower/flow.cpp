// Branches and calls: section 9.7.12 of the PTX ISA manual. Each call has its own copy of the callee, so it
// is a branch that first copies the arguments.
#include <fmt/format.h>

#include <algorithm>

#include "isa/ptx/lower/lowering.h"

namespace wavegrind::isa::ptx {
namespace {

using loader::ptx::Body;

const Symbol& symbol_of(const Lowering& lowering, std::string_view name, Symbol::Kind kind) {
  const Symbol* symbol = lowering.find(name);
  if (symbol == nullptr || symbol->kind != kind) throw Unsupported{"its target is not a label"};
  return *symbol;
}

u32 labelled(const Lowering& lowering, std::string_view name) {
  return lowering.code().bodies[lowering.body].first + symbol_of(lowering, name, Symbol::Kind::label).value;
}

void lower_branch(Lowering& lowering, Statement& statement) {
  statement.take("uni");
  lowering.leave({{labelled(lowering, statement.term(0).name)}});
}

void lower_indexed_branch(Lowering& lowering, Statement& statement) {
  statement.take("idx");
  statement.take("uni");
  const Symbol& table = symbol_of(lowering, statement.term(1).name, Symbol::Kind::label_table);
  std::vector<Edge> edges;
  for (const std::string& name : lowering.code().bodies[lowering.body].function->label_tables[table.value])
    edges.push_back({labelled(lowering, name), edges.size()});
  lowering.leave(std::move(edges), lowering.widen(lowering.read(statement.term(0), word_type), false));
}

/// An argument or a result on one side of a call.
struct Slot {
  u32 body;
  Term term;
};

Type type_of(const Symbol& symbol) {
  if (symbol.kind == Symbol::Kind::predicate) return predicate_type;
  return {Type::Kind::bits, 8 * symbol.bytes};
}

Access frame_word(engine::Direction direction, u32 word) {
  return {.space = engine::Space::scratch, .direction = direction, .displacement = i64{4} * word};
}

bool is_variable(const Symbol* symbol) {
  return symbol != nullptr &&
         (symbol->kind == Symbol::Kind::call_parameter || symbol->kind == Symbol::Kind::local);
}

void pass(Lowering& lowering, const Slot& to, const Slot& from) {
  lowering.body = to.body;
  const Symbol* target = lowering.find(to.term.name);
  if (target == nullptr) throw Unsupported{"its result must be a register or a parameter"};
  lowering.body = from.body;
  const Symbol* source = lowering.find(from.term.name);
  if (!is_variable(target) && !is_variable(source)) {
    const Ref value = lowering.read(from.term, type_of(*target));
    lowering.body = to.body;
    return lowering.write(to.term, value, type_of(*target));
  }
  const u32 count = divide_up(target->bytes, 4);
  if (count == 0 || (count > 2 && (!is_variable(target) || !is_variable(source)))) unsupported_type();
  const Ref whole = is_variable(source) ? Ref{} : lowering.read(from.term, type_of(*target));
  std::vector<Ref> words;
  words.reserve(count);
  for (u32 word = 0; word < count; ++word) {
    words.push_back(whole ? Ref{whole.index, whole.word + word}
                    : source->kind == Symbol::Kind::call_parameter
                        ? lowering.parameter_word(*source, word)
                        : lowering.access(frame_word(engine::Direction::read, word),
                                          lowering.read(from.term, word_type)));
  }
  lowering.body = to.body;
  if (!is_variable(target)) return lowering.write(to.term, lowering.join(words, 1), type_of(*target));
  for (u32 word = 0; word < count; ++word) {
    if (target->kind == Symbol::Kind::call_parameter) {
      lowering.write(lowering.parameter_word(*target, word), words[word]);
    } else {
      lowering.access(frame_word(engine::Direction::write, word), lowering.read(to.term, word_type),
                      words[word]);
    }
  }
}

struct CallOperands {
  std::vector<Term> results;
  Term callee;
  std::vector<Term> arguments;

  explicit CallOperands(const Statement& call) {
    size_t next = 0;
    if (call.operand(next).bracket == '(') results = call.operand(next++).terms;
    callee = call.term(next++);
    if (next < call.operands.size() && call.operand(next).bracket == '(')
      arguments = call.operand(next++).terms;
    if (next < call.operands.size()) call.term(next);
  }
};

void lower_call(Lowering& lowering, Statement& statement) {
  statement.take("uni");
  const CallOperands call(statement);
  const u32 caller = lowering.body;
  const Symbol* callee = lowering.find(call.callee.name);
  if (callee == nullptr) return lower_system_call(lowering, call.callee.name, call.results, call.arguments);
  const Ref selector =
      callee->kind == Symbol::Kind::function ? Ref{} : lowering.read(call.callee, address_type);
  const std::vector<Body>& bodies = lowering.code().bodies;
  std::vector<Edge> edges;
  for (const Body& body :
       std::ranges::equal_range(std::span(bodies).subspan(1), lowering.instruction(), {}, &Body::call)) {
    if (call.arguments.size() != body.function->parameters.size())
      throw Unsupported{"its arguments cannot be read"};
    for (size_t i = 0; i < call.arguments.size(); ++i)
      pass(lowering, {static_cast<u32>(&body - bodies.data()), {body.function->parameters[i]}},
           {caller, call.arguments[i]});
    edges.push_back({body.first, body.function->pointer});
  }
  if (edges.empty())
    throw Unsupported{
        "it is recursive or more than 256 calls deep, which is not supported, or its arguments do not match "
        "its function's"};
  lowering.leave(std::move(edges), selector);
}

void lower_return(Lowering& lowering, Statement& statement) {
  statement.take("uni");
  const u32 callee = lowering.body;
  if (callee == 0 || statement.opcode == "exit") return lowering.leave({Edge{}});
  const Body& body = lowering.code().bodies[callee];
  const CallOperands call((Statement(lowering.kernel().instructions[body.call].text)));
  if (call.results.size() != body.function->results.size())
    throw Unsupported{"its call's results cannot be read"};
  for (size_t i = 0; i < call.results.size(); ++i)
    pass(lowering, {body.caller, call.results[i]}, {callee, {body.function->results[i]}});
  lowering.leave({{body.call + 1}});
}

void lower_trap(Lowering& lowering, Statement& /*statement*/) {
  lowering.trap("trap", "the kernel stopped itself, as a failed assert does");
}

}  // namespace

void lower_system_call(Lowering& lowering, std::string_view name, std::span<const Term> results,
                       std::span<const Term> arguments) {
  if ((name == "vprintf" || name == "printf") && arguments.size() == 2) {
    const auto pointer = [&](const Term& term) {
      const Symbol* symbol = lowering.find(term.name);
      if (!is_variable(symbol)) return lowering.read(term, address_type);
      return lowering.join(lowering.parameter_word(*symbol, 0), lowering.parameter_word(*symbol, 1));
    };
    print(lowering, pointer(arguments[0]), pointer(arguments[1]));
    for (const Term& result : results) pass(lowering, {lowering.body, result}, {lowering.body, Term{}});
    return;
  }
  if (name == "__assertfail") return lowering.trap("trap", "an assert in the kernel failed");
  throw Unsupported{fmt::format("{} is not defined in this file", name)};
}

void add_flow_rules(Rules& rules) {
  rules["bra"] = lower_branch;
  rules["brx"] = lower_indexed_branch;
  rules["call"] = lower_call;
  rules["ret"] = rules["exit"] = lower_return;
  rules["trap"] = rules["brkpt"] = lower_trap;
}

}  // namespace wavegrind::isa::ptx
