#include "wrapper/request.h"

#include "wrapper/invocation.h"

#include <algorithm>
#include <iterator>
#include <string_view>

namespace reqsan::tools {
namespace {

struct Query {
  std::string_view option;
  Action action;
};

constexpr Query kQueries[] = {
    // MPICH
    {"-show", Action::ShowCommand},
    {"-link-info", Action::ShowCommand},
    {"-link_info", Action::ShowCommand},
    {"-compile-info", Action::ShowCompileCommand},
    {"-compile_info", Action::ShowCompileCommand},
    {"-show-compile-info", Action::ShowCompileFlags},
    {"-show-link-info", Action::ShowLinkFlags},
    // Open MPI
    {"-showme", Action::ShowCommand},
    {"--showme", Action::ShowCommand},
    {"-showme:compile", Action::ShowCompileFlags},
    {"--showme:compile", Action::ShowCompileFlags},
    {"-showme:link", Action::ShowLinkFlags},
    {"--showme:link", Action::ShowLinkFlags},
};

} // namespace

Request parse_request(const Language &language, const Words &words) {
  Request request;
  bool is_value = false;
  for (const std::string &word : words) {
    const Query *query = std::ranges::find(kQueries, word, &Query::option);
    if (!is_value && query != std::end(kQueries))
      request.action = query->action;
    else if (!is_value && word.starts_with(language.compiler_option))
      request.compiler = word.substr(language.compiler_option.size());
    else
      request.arguments.push_back(word);
    is_value = !is_value && takes_separate_value(word);
  }
  return request;
}

} // namespace reqsan::tools
