#include "api/shared_device.h"

#include "api/handles.h"

#include <algorithm>
#include <deque>

namespace lobatto::internal
{
namespace
{
/// The lowest rank of `communicator` on this node with the same card.
int leader_for(MPI_Comm communicator, const std::string &card)
{
  int rank = 0;
  MPI_Comm_rank(communicator, &rank);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
  struct Seat
  {
    int rank;
    std::size_t card;
  };
  const Seat own{rank, std::hash<std::string>()(card)};
  int n_on_node = 1;
  MPI_Comm_size(node, &n_on_node);
  std::vector<Seat> seats(n_on_node);
  MPI_Allgather(&own, sizeof(Seat), MPI_BYTE, seats.data(), sizeof(Seat), MPI_BYTE, node);
  MPI_Comm_free(&node);
  return card.empty() ? rank : std::find_if(seats.begin(), seats.end(), [&](const Seat &seat) {
                                 return seat.card == own.card;
                               })->rank;
}

/// What `text` is on the rank that `sources` names for this one.
std::string text_of(const Communicator &ranks, const std::vector<int> &sources,
                    const std::string &text)
{
  std::vector<std::vector<char>> outgoing(ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank)
    if (sources[rank] == ranks.rank())
      outgoing[rank].assign(text.begin(), text.end());
  const std::vector<char> letters = ranks.exchange(outgoing)[sources[ranks.rank()]];
  return {letters.begin(), letters.end()};
}
} // namespace

Device share_device(MPI_Comm communicator, const std::string &card,
                    const std::function<std::shared_ptr<Backend>()> &open,
                    const std::function<Device()> &alone)
{
  const Communicator ranks(communicator);
  int leader = ranks.size() > 1 ? leader_for(communicator, card) : 0;
  std::shared_ptr<Backend> backend;
  if (!ranks.any(leader != ranks.rank())) {
    ranks.agree([&] { backend = backend_of(alone()); });
    return Access::device(backend);
  }

  std::vector<int> leaders(ranks.size());
  MPI_Allgather(&leader, 1, MPI_INT, leaders.data(), 1, MPI_INT, communicator);
  ranks.agree([&] { backend = leader == ranks.rank() && !card.empty() ? open() : nullptr; });
  const bool is_open = !text_of(ranks, leaders, backend ? "open" : "").empty();
  leader = is_open ? leader : ranks.rank();
  ranks.agree([&] { backend = backend ? backend : is_open ? cpu_backend() : backend_of(alone()); });
  if (!ranks.any(leader != ranks.rank()))
    return Access::device(backend);

  // Never destroyed: vectors in deal.II's pool outlive `main`, and ranks would not free it
  // together.
  static auto *const crews = new std::deque<Crew>;
  Crew &crew = crews->emplace_back(communicator, leader);
  ranks.agree([&] { require(crew.obstacle().empty(), crew.obstacle()); });
  crew.device_name = text_of(ranks, crew.leaders(), backend->name());
  crew.device_is_gpu = !text_of(ranks, crew.leaders(), backend->gpu() ? "GPU" : "").empty();
  if (crew.leads())
    backend->pin(crew.window(), crew.window_bytes());
  return Access::device(backend, &crew);
}

std::shared_ptr<Backend> own_backend(const Device &device)
{
  const std::shared_ptr<Backend> &backend = backend_of(device);
  const Crew *crew = Access::crew(device);
  return crew == nullptr || crew->leads() ? backend : backend_of(Device::automatic());
}

Placement::Placement(const Device &device, MPI_Comm communicator)
{
  Crew *crew = Access::crew(device);
  if (crew != nullptr && !crew->divides(communicator))
    crew = nullptr;
  ranks = Communicator(communicator, crew);
  ranks.agree([&] { backend = crew != nullptr ? backend_of(device) : own_backend(device); });
}
} // namespace lobatto::internal
