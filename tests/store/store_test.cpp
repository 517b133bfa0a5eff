#include <gmock/gmock.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <fstream>
#include <iostream>
#include <random>

#include "pqscan/error.hpp"
#include "store/layout.hpp"
#include "store/result.hpp"
#include "store/writer.hpp"
#include "support/temporary_folder.hpp"

namespace pqscan::store {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsNan;
using ::testing::ThrowsMessage;
using Texts = std::vector<std::string>;
using Numbers = std::vector<double>;
using Type = study::Array::Type;

class Store : public ::testing::Test {
protected:
    [[nodiscard]] Texts files() const {
        Texts names;
        for (const auto& entry : std::filesystem::directory_iterator{folder.path()})
            names.push_back(entry.path().filename());
        return names;
    }

    void write_titled(const std::string& title) const {
        Writer writer{path};
        writer.set_attribute("title", title);
        writer.commit();
    }

    /// Three channels of random draws, written in batches that do not match the chunks.
    [[nodiscard]] Numbers write_draws(std::size_t draws) const {
        Writer writer{path};
        writer.add_axis("channel", Texts{"a", "b", "c"}, {});
        writer.add_counting_axis("variation", draws, {});
        writer.add_array({"BR", {"channel", "variation"}});
        std::mt19937_64 engine{1};
        Numbers all(3 * draws);
        for (std::size_t start = 0; start < draws; start += 1000) {
            Numbers batch;
            for (std::size_t i = 0; i < 3000; ++i) {
                batch.push_back(all[i / 1000 * draws + start + i % 1000] = std::normal_distribution{1.0, 0.1}(engine));
            }
            writer.write("BR", {{0, start}, {3, 1000}}, batch);
        }
        writer.commit();
        return all;
    }

    [[noreturn]] void write_beyond(rlim_t bytes, std::size_t draws) const {
        std::signal(SIGXFSZ, SIG_IGN);
        rlimit limit{};
        getrlimit(RLIMIT_FSIZE, &limit);
        limit.rlim_cur = bytes;
        setrlimit(RLIMIT_FSIZE, &limit);
        try {
            (void)write_draws(draws);
        } catch (const std::runtime_error& error) {
            std::cerr << error.what();
        }
        std::exit(1);
    }

    TemporaryFolder folder;
    std::filesystem::path path = folder.path() / "result.h5";
};

TEST_F(Store, ReadsBackAxesArraysAndAttributes) {
    const std::string job(200'000, 'x');
    Writer writer{path};
    writer.set_attribute("job", "first");
    writer.set_attribute("job", job);
    writer.set_attribute("ranks", std::int64_t{4});
    writer.set_attribute("wall_seconds", 0.25);
    writer.add_axis("channel", Texts{"D0_rho", "η′"}, {});
    writer.add_axis("omega", Numbers{0.5, 1.0, 1.5}, {{"units", "GeV"}});
    writer.add_axis("convention", Texts{}, {});
    writer.add_array({"rate", {"channel", "omega"}, Type::real, {{"units", "1/GeV"}}});
    writer.add_array({"status", {"channel"}, Type::integer});
    writer.add_array({"reason", {"channel"}, Type::text});
    writer.add_array({"chi2", {}});
    writer.add_array({"nothing", {"channel", "convention"}, Type::text});
    writer.write("rate", {{1, 1}, {1, 2}}, Numbers{1e-9, -0.5});
    writer.write("status", {{1}, {1}}, Numbers{3});
    writer.write("reason", {{1}, {1}}, Texts{"crashed"});
    writer.write("chi2", {}, Numbers{2.5});
    writer.commit();

    const Result result{path};
    EXPECT_EQ(result.text("job"), job);
    EXPECT_EQ(result.text("absent"), "");
    EXPECT_EQ(std::get<std::int64_t>(result.attributes().at("ranks")), 4);
    EXPECT_EQ(std::get<double>(result.attributes().at("wall_seconds")), 0.25);
    EXPECT_THAT(result.names(),
                ElementsAre("channel", "omega", "convention", "rate", "status", "reason", "chi2", "nothing"));
    EXPECT_THAT(result.texts("channel"), ElementsAre("D0_rho", "η′"));
    EXPECT_THAT(result.dataset("omega").axes, ElementsAre("omega"));
    EXPECT_THAT(result.dataset("rate").axes, ElementsAre("channel", "omega"));
    EXPECT_THAT(result.dataset("rate").shape, ElementsAre(2, 3));
    EXPECT_EQ(result.dataset("rate").attributes, (study::Attributes{{"units", "1/GeV"}}));
    EXPECT_THAT(result.numbers("rate", {{1, 0}, {1, 3}}), ElementsAre(IsNan(), 1e-9, -0.5));
    EXPECT_THAT(result.numbers("status"), ElementsAre(0, 3));
    EXPECT_THAT(result.texts("reason"), ElementsAre("", "crashed"));
    EXPECT_THAT(result.numbers("chi2"), ElementsAre(2.5));
    EXPECT_THAT(result.texts("nothing"), IsEmpty());
    EXPECT_THAT([&] { (void)result.numbers("BR"); }, ThrowsMessage<InputError>(HasSubstr("no dataset 'BR'")));
    EXPECT_THROW((void)result.numbers("rate", {{1, 0}, {2, 3}}), std::out_of_range);
}

TEST_F(Store, CompressesLargeArraysWithoutChangingABit) {
    const Numbers written = write_draws(50'000);
    const Result result{path};
    EXPECT_EQ(result.numbers("BR"), written);
    EXPECT_THAT(result.numbers("variation", {{49'999}, {1}}), ElementsAre(49'999));
    EXPECT_LT(std::filesystem::file_size(path), written.size() * sizeof(double));
}

TEST_F(Store, TakesBlocksInAnyOrderAndTheLastOneWins) {
    const std::vector<std::size_t> shape{7, 45, 401};
    Writer writer{path};
    const Texts axes{"point", "omega", "variation"};
    for (std::size_t axis = 0; axis < 3; ++axis) writer.add_counting_axis(axes[axis], shape[axis], {});
    writer.add_array({"real", axes});
    writer.add_array({"integer", axes, Type::integer});

    std::mt19937_64 engine{3};
    Numbers expected(count_values(shape));
    for (int trial = 0; trial < 60; ++trial) {
        study::Block block;
        for (const std::size_t size : shape) {
            block.start.push_back(engine() % size);
            block.size.push_back(1 + engine() % (size - block.start.back()));
        }
        Numbers values;
        for (std::size_t i = 0; i < count_values(block.size); ++i) {
            const std::size_t row = i / block.size[2];
            const std::size_t point = block.start[0] + row / block.size[1];
            const std::size_t place = (point * shape[1] + block.start[1] + row % block.size[1]) * shape[2] +
                                      block.start[2] + i % block.size[2];
            values.push_back(expected[place] =
                                 trial % 2 == 0 ? -1.0 - trial : 1.0 + static_cast<double>(engine() >> 12));
        }
        writer.write("real", block, values);
        writer.write("integer", block, values);
    }
    writer.commit();

    const Result result{path};
    EXPECT_TRUE(result.numbers("integer") == expected);
    const auto same = [](double read, double written) { return written == 0 ? std::isnan(read) : read == written; };
    EXPECT_TRUE(std::ranges::equal(result.numbers("real"), expected, same));
}

TEST_F(Store, KeepsTheOldResultUntilCommit) {
    write_titled("old");
    {
        Writer abandoned{path};
        abandoned.set_attribute("title", "abandoned");
    }
    EXPECT_THAT(files(), ElementsAre("result.h5"));
    const Result held_open{path};
    write_titled("new");
    EXPECT_EQ(held_open.text("title"), "old");
    EXPECT_EQ(Result{path}.text("title"), "new");
}

TEST_F(Store, ReplacesWhatAKilledRunLeft) {
    std::ofstream{path.string() + ".partial"} << "torn";
    write_titled("whole");
    EXPECT_THAT(files(), ElementsAre("result.h5"));
}

TEST_F(Store, NeverCommitsAnotherWritersHalfFile) {
    Writer first{path};
    Writer second{path};
    EXPECT_THAT([&] { first.commit(); }, ThrowsMessage<std::runtime_error>(HasSubstr("taken by another run")));
    second.commit();
    EXPECT_EQ(Result{path}.text("format"), "pqscan");
}

TEST_F(Store, WritesThroughALink) {
    write_titled("old");
    std::filesystem::rename(path, folder.path() / "elsewhere.h5");
    std::filesystem::create_symlink("elsewhere.h5", path);
    write_titled("new");
    EXPECT_EQ(Result{folder.path() / "elsewhere.h5"}.text("title"), "new");
}

TEST_F(Store, RefusesAnUnwritableOutput) {
    EXPECT_THAT([&] { Writer{folder.path() / "absent" / "x.h5"}; },
                ThrowsMessage<InputError>(HasSubstr("No such file")));
    EXPECT_THAT([&] { Writer{folder.path()}; }, ThrowsMessage<InputError>(HasSubstr("name a file")));
}

TEST_F(Store, AFullDiskIsOneClearErrorAndLosesNothing) {
    write_titled("old");
    for (const auto& [bytes, draws] : {std::pair{3000, 1000}, {20'000, 1000}, {100'000, 50'000}, {1'000'000, 50'000}}) {
        EXPECT_EXIT(write_beyond(bytes, draws), ::testing::ExitedWithCode(1),
                    "^cannot write .*result.h5: File too large$");
        EXPECT_THAT(files(), ElementsAre("result.h5"));
        EXPECT_EQ(Result{path}.text("title"), "old");
    }
}

TEST_F(Store, RefusesWhatIsNoResultOfThisRelease) {
    const auto refused_for = [&](const std::string& cause) {
        EXPECT_THAT([&] { Result{path}; }, ThrowsMessage<InputError>(HasSubstr(cause)));
    };
    const auto write_with = [&](const std::string& name, const study::Attribute& value) {
        Writer writer{path};
        writer.set_attribute(name, value);
        writer.commit();
    };
    refused_for("No such file");
    std::ofstream{path} << "config = 'bc-d-pipi'\n";
    refused_for("name the .h5 file");
    write_with("format", "other");
    refused_for("not a pqscan result");
    write_with("format_version", format_version + 1);
    refused_for("use a later release");
    write_titled("cut short");
    std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
    refused_for("damaged or incomplete");
}

TEST(Chunks, SpanTheOtherAxesBeforeVariationAndPoint) {
    EXPECT_THAT(chunk_shape({"channel", "omega", "variation"}, {9, 60, 11}), IsEmpty());
    EXPECT_THAT(chunk_shape({"channel", "omega", "variation"}, {9, 60, 150'000}), ElementsAre(9, 60, 15));
    EXPECT_THAT(chunk_shape({"variation", "parameter"}, {1'024'000, 8}), ElementsAre(1024, 8));
    EXPECT_THAT(chunk_shape({"point", "channel", "variation"}, {8200, 9, 11}), ElementsAre(82, 9, 11));
    EXPECT_THAT(chunk_shape({"point", "channel", "variation"}, {50, 2, 5000}), ElementsAre(1, 2, 2500));
    EXPECT_THAT(chunk_shape({"channel", "omega", "variation"}, {9, 10'000, 11}), ElementsAre(1, 5000, 1));
}

}  // namespace
}  // namespace pqscan::store
