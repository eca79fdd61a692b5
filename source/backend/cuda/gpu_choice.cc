#include "backend/cuda/gpu_choice.h"

#include "base/fail.h"

#include <algorithm>

namespace lobatto::internal
{
namespace
{
std::string card_label(const CudaSurvey &survey, const int ordinal)
{
  return "GPU " + std::to_string(ordinal) + " (" + survey.cards[ordinal].name + ")";
}
} // namespace

GpuChoice choose_gpu(const unsigned int rank_on_node)
{
  GpuChoice choice;
  const auto note = [&](const std::string &reason, const bool is_news) {
    choice.reasons += (choice.reasons.empty() ? "" : "; ") + reason;
    if (is_news)
      choice.news += (choice.news.empty() ? "" : "; ") + reason;
  };
  const bool speaks_for_node = rank_on_node == 0;

  const CudaSurvey survey = survey_cuda();
  if (survey.cards.empty())
    note(survey.absence, speaks_for_node && survey.driver_fails);
  std::vector<int> usable;
  for (int ordinal = 0; ordinal < static_cast<int>(survey.cards.size()); ++ordinal)
    if (const std::string &obstacle = survey.cards[ordinal].obstacle; obstacle.empty())
      usable.push_back(ordinal);
    else
      note(card_label(survey, ordinal) + " " + obstacle, speaks_for_node);

  for (std::size_t tried = 0; tried < usable.size() && !choice.backend; ++tried) {
    const int ordinal = usable[(rank_on_node + tried) % usable.size()];
    const OpenedCard card = open_cuda_card(ordinal);
    choice.backend = card.backend;
    // Only this rank knows: the first may have another card, or be what keeps this one busy.
    if (!card.backend)
      note(card_label(survey, ordinal) + " " + card.obstacle, true);
  }
  return choice;
}

CardToShare card_to_share(const unsigned int rank_on_node, const unsigned int n_ranks_on_node)
{
  std::vector<std::string> usable;
  for (const CudaCard &card : survey_cuda().cards)
    if (card.obstacle.empty())
      usable.push_back(card.uuid);
  if (usable.empty())
    return {};
  const unsigned int turn =
      rank_on_node * std::min<unsigned int>(usable.size(), n_ranks_on_node) / n_ranks_on_node;
  return {usable[turn], turn};
}

std::shared_ptr<Backend> cuda_backend(const int ordinal)
{
  const CudaSurvey survey = survey_cuda();
  const int n_cards = static_cast<int>(survey.cards.size());
  require(n_cards > 0, "There is no CUDA device: ", survey.absence, ".");
  require(ordinal >= 0 && ordinal < n_cards, "There is no CUDA device ", ordinal,
          ": the ordinals are 0 to ", n_cards - 1, ".");
  const std::string &known = survey.cards[ordinal].obstacle;
  const OpenedCard card = known.empty() ? open_cuda_card(ordinal) : OpenedCard{nullptr, known};
  require(card.backend != nullptr, card_label(survey, ordinal), " ", card.obstacle, ".");
  return card.backend;
}
} // namespace lobatto::internal
