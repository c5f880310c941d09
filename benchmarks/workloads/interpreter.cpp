// Tokenises a script of assignments, parses it into closures and runs them, while a receive into
// main's frame is pending. Most calls make strings or functions on the stack, whose addresses
// escape, so the inline checks run as often as they do in any C++.
#include "measure.h"

#include <array>
#include <cctype>
#include <functional>
#include <map>
#include <memory>
#include <mpi.h>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr int statement_count = 300;

using Value = uint64_t;
using Variables = std::map<std::string, Value>;
using Expression = std::function<Value(Variables &)>;
using Operator = std::function<Value(Value, Value)>;

class ScriptWriter {
public:
  std::string script() {
    std::string text;
    for (int i = 0; i < statement_count; ++i) {
      text += name() + " = ";
      text += expression(3) + ";\n";
    }
    return text;
  }

private:
  // Some names fit within a std::string, and some need the heap.
  std::string name() {
    static constexpr std::array stems{"dt", "mass", "pressure", "boundary_temperature"};
    const std::string stem = stems[random() % stems.size()];
    return stem + "_" + std::to_string(random() % 16);
  }

  std::string expression(int depth) {
    if (depth == 0 || random() % 4 == 0)
      return random() % 3 == 0 ? std::to_string(random() % 1000) : name();
    static constexpr std::array operators{" + ", " - ", " * ", " / "};
    std::string text = expression(depth - 1);
    text += operators[random() % operators.size()];
    text += expression(depth - 1);
    return random() % 2 == 0 ? "(" + text + ")" : text;
  }

  std::minstd_rand random;
};

bool is_word_character(char c) { return std::isalnum(c) != 0 || c == '_'; }

std::vector<std::string> tokenise(const std::string &text) {
  std::vector<std::string> tokens;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = begin + 1;
    if (std::isspace(text[begin]) != 0) continue;
    if (is_word_character(text[begin]))
      while (end < text.size() && is_word_character(text[end])) ++end;
    tokens.push_back(text.substr(begin, end - begin));
  }
  return tokens;
}

class Parser {
public:
  explicit Parser(const std::string &text) : tokens(tokenise(text)) {}

  std::vector<Expression> statements() {
    std::vector<Expression> all;
    while (position < tokens.size()) all.push_back(assignment());
    return all;
  }

private:
  Expression assignment() {
    std::string name = take();
    expect("=");
    Expression value = binary(0);
    expect(";");
    return [name = std::move(name), value = std::move(value)](Variables &variables) {
      return variables[name] = value(variables);
    };
  }

  Expression binary(size_t precedence) {
    if (precedence == operators.size()) return operand();
    Expression left = binary(precedence + 1);
    while (operators[precedence].contains(tokens.at(position))) {
      Operator apply = operators[precedence].at(take());
      left = [apply = std::move(apply), left = std::move(left),
              right = binary(precedence + 1)](Variables &variables) {
        const Value first = left(variables);
        return apply(first, right(variables));
      };
    }
    return left;
  }

  Expression operand() {
    std::string token = take();
    if (token == "(") {
      Expression inner = binary(0);
      expect(")");
      return inner;
    }
    if (std::isdigit(token.front()) != 0)
      return [number = Value{std::stoul(token)}](Variables &) { return number; };
    return [name = std::move(token)](Variables &variables) { return variables[name]; };
  }

  std::string take() { return tokens.at(position++); }

  void expect(const std::string &wanted) {
    if (const std::string found = take(); found != wanted)
      throw std::runtime_error("expected '" + wanted + "' before '" + found + "'");
  }

  const std::array<std::map<std::string, Operator>, 2> operators{{
      {{"+", std::plus<>()}, {"-", std::minus<>()}},
      {{"*", std::multiplies<>()}, {"/", [](Value a, Value b) { return b == 0 ? a : a / b; }}},
  }};
  std::vector<std::string> tokens;
  size_t position = 0;
};

struct Job {
  std::string script = ScriptWriter().script();
  uint64_t checksum = 0;
};

void interpret(void *state) {
  Job &job = *static_cast<Job *>(state);
  Variables variables;
  for (const Expression &statement : Parser(job.script).statements())
    job.checksum = mix(job.checksum, statement(variables));
}

} // namespace

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  uint64_t result = 0;
  const auto echo = std::make_unique<uint64_t>();
  uint64_t *on_heap = echo.get();
  MPI_Request requests[2];
  MPI_Irecv(&result, 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(on_heap, 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD, &requests[1]);

  Job job;
  time_slices(interpret, &job, statement_count);

  for (int i = 0; i < 2; ++i) MPI_Send(&job.checksum, 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  finish_workload(result);
  return 0;
}
