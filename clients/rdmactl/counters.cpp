#include "base/text.hpp"
#include "proxy/program.hpp"
#include "rdmactl/counter_reader.hpp"
#include "rdmactl/counter_settings.hpp"
#include "rdmactl/json.hpp"
#include "rdmactl/subprocess.hpp"
#include "rdmactl/table.hpp"
#include "rdmactl/wording.hpp"

#include <system_error>
#include <thread>

#include <fmt/core.h>

namespace rdmad::client {
namespace {

// Reports on counters, as a table or as JSON.
class Reporter {
public:
    Reporter(CounterReader& reader, bool json, bool only_errors)
        : reader_(reader), json_(json), only_errors_(only_errors)
    {
    }

    void print_values(const Samples& samples)
    {
        const std::vector<CounterOwner> owners = reader_.owners(samples);
        if (only_errors_ || !json_)
            reader_.describe(owners);
        if (json_)
            print_value_json(owners, samples);
        else
            print_value_table(owners, samples);
    }

    void print_changes(FILE* stream, const Samples& before, const Samples& after, Duration elapsed)
    {
        const std::vector<CounterOwner> owners = reader_.owners(after);
        reader_.describe(owners);

        constexpr auto number = Table::Style::number;
        Table table{{{"PORT"},
                     {"SET"},
                     {"COUNTER"},
                     {"CHANGE", number},
                     {"PER SECOND", number},
                     {"UNIT"},
                     {"NOTE", Table::Style::hidden_if_empty}}};
        Json changes = Json::array();
        std::vector<std::string> stale;
        for (const CounterOwner& owner : owners) {
            const auto start = before.find(*owner.path);
            const Sample& end = after.at(*owner.path);
            if (start == before.end())
                continue;
            if (start->second.stale || end.stale)
                stale.push_back(owner.name());
            for (const CounterChange& change :
                 counter_changes(start->second, end, reader_.catalog(*owner.path))) {
                if (!is_wanted(change.facts))
                    continue;
                changes.push(Json::about(*owner.device, owner.port).add_fields(change));
                table.add_row({owner.name(), change.facts.set, change.facts.name,
                               fmt::format("{:+}", change.change), short_number(change.per_second),
                               change.facts.unit,
                               change.reset ? "reset" : (change.saturated ? "saturated" : "")});
            }
        }

        if (json_) {
            Json::object()
                .set("elapsed_usec", int64_t{elapsed.count()})
                .set("changes", std::move(changes))
                .set("stale", stale)
                .print_line(stream);
        } else {
            fmt::print(stream, "\n{} in {:.3f} s{}\n",
                       table.empty() ? "No counter changed" : "Counter changes", to_seconds(elapsed),
                       table.empty() ? "." : ":");
            table.print(stream);
            if (!stale.empty())
                fmt::print(stream, "No fresh counters from {}.\n", join(stale));
        }
        flush(stream);
    }

private:
    bool is_wanted(const CounterFacts& facts) const { return !only_errors_ || facts.kind == "error"; }

    void print_value_json(const std::vector<CounterOwner>& owners, const Samples& samples)
    {
        Json json = Json::array();
        for (const CounterOwner& owner : owners) {
            Sample sample = samples.at(*owner.path);
            for (const auto& [set, values] : {std::pair{"standard", &sample.standard},
                                              {"legacy", &sample.legacy},
                                              {"driver", &sample.driver}})
                std::erase_if(*values, [&, set = set](const auto& counter) {
                    return !is_wanted(reader_.catalog(*owner.path).find(set, counter.first));
                });
            json.push(Json::about(*owner.device, owner.port).add_fields(sample));
        }
        json.print();
    }

    void print_value_table(const std::vector<CounterOwner>& owners, const Samples& samples)
    {
        Table table{{{"PORT"},
                     {"SET"},
                     {"COUNTER"},
                     {"VALUE", Table::Style::number},
                     {"UNIT"},
                     {"NOTE", Table::Style::hidden_if_empty}}};
        for (const CounterOwner& owner : owners) {
            const Sample& sample = samples.at(*owner.path);
            for (const auto& [facts, value, saturated] : counter_values(sample, reader_.catalog(*owner.path)))
                if (is_wanted(facts) && (value || owner.port != nullptr))
                    table.add_row({owner.name(), facts.set, facts.name, number_text(value), facts.unit,
                                   sample.stale ? "stale" : (saturated ? "saturated" : "")});
        }
        table.print();
    }

    CounterReader& reader_;
    bool json_;
    bool only_errors_;
};

void watch(CounterReader& reader, Reporter& reporter, const Repetition& repetition)
{
    Samples before = reader.read(repetition.max_age());
    Time last = now();
    Time due = last;
    for (unsigned done = 0; repetition.count == 0 || done < repetition.count; ++done) {
        due = std::max(due + repetition.interval, now());
        std::this_thread::sleep_until(due);
        Samples after = reader.read(repetition.max_age());
        const Time previous = std::exchange(last, now());
        reader.follow_renames();
        reporter.print_changes(stdout, before, after, last - previous);
        before = std::move(after);
    }
}

int measure_command(CounterReader& reader, Reporter& reporter, const CountersOptions& options)
{
    Handle<FILE, std::fclose> file;
    if (!options.output.empty()) {
        file.reset(std::fopen(options.output.c_str(), "we"));
        if (!file)
            throw std::system_error(errno, std::generic_category(),
                                    "cannot write " + printable(options.output));
    }

    const Samples before = reader.read_after(now());
    const Time start = now();
    const CommandResult result = run_command(options.command);
    const Time end = now();
    if (!result.started)
        return result.status;

    // The command's status matters more to its caller than a report that went wrong.
    const int failure = run_program("rdmactl", [&] {
        reporter.print_changes(file ? file.get() : stderr, before, reader.read_after(end), end - start);
        return EXIT_SUCCESS;
    });
    return result.status != 0 ? result.status : failure;
}

} // namespace

int counters(const Invocation& invocation, const CountersOptions& options)
{
    const bool optional = options.optional || !options.enable.empty() || !options.disable.empty();
    const bool qp = options.qp || !options.qp_mode.empty();
    const bool command = !options.command.empty();
    if (optional + qp + command + options.watch > 1 || (options.errors && (optional || qp)))
        throw UsageError{"optional counters, QP counters, --watch and a command exclude each other, and "
                         "--errors goes only with the last two"};
    if (!options.output.empty() && !command)
        throw UsageError{"--output needs a command"};

    Bus bus{invocation.bus};
    if (optional) {
        optional_counters(bus, invocation, options);
        return EXIT_SUCCESS;
    }
    if (qp) {
        qp_counters(bus, invocation, options);
        return EXIT_SUCCESS;
    }

    CounterReader reader{bus, invocation.names};
    Reporter reporter{reader, invocation.json, options.errors};
    if (command)
        return measure_command(reader, reporter, options);
    if (options.watch)
        watch(reader, reporter, options.repetition);
    else
        reporter.print_values(reader.read(0us));
    return EXIT_SUCCESS;
}

} // namespace rdmad::client
