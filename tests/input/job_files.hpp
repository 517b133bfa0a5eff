#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>

#include "input/read_job.hpp"
#include "pqscan/simple_model.hpp"

namespace pqscan::input {

/// Has the channels of its [decays], or else of its `channels`. It is only ever described.
class NamesOnly : public SimpleModel {
public:
    explicit NamesOnly(const Config& config) : SimpleModel(config, describe(config.settings)) {}
    void evaluate(const Request&, const Point&, std::size_t, Row) const override {}

private:
    static Description describe(const Setting& settings) {
        Description description{.observables = {{"BR"}, {"dBR_domega", Extent::bin}},
                                .conventions = {{"loops", {"1", "2", "3"}}, {"cap", {"false", "true"}}},
                                .variable = {"omega"}};
        if (const Setting* decays = settings.find("decays")) {
            for (const Setting& decay : decays->as_table())
                description.channels.push_back({decay.key, decay.as_text()});
        } else {
            for (const Setting& name : settings.at("channels").as_list())
                description.channels.push_back({name.as_text()});
        }
        return description;
    }
};

/// A folder with the config base.toml.
class JobFiles : public testing::Test {
protected:
    JobFiles() {
        std::string pattern = std::filesystem::temp_directory_path() / "pqscan-input-XXXXXX";
        folder = std::filesystem::canonical(mkdtemp(pattern.data()));
        write("base.toml", R"(model = "decays"
title = "Base"
citations = ["One", "Two"]
[decays]
Z = "z"
A = "a"
[conventions]
loops = 2
[parameters]
omega_B = { value = 0.6, error = 0.05, min = 0, unit = "GeV", latex = '\omega_B', source = "a paper" }
a = { value = 1, plus = 0.2, minus = 0.1 }
b = { value = 2, error = 0.3 }
c = { value = 3, error = 0.4 }
fixed = 7
)");
    }
    ~JobFiles() override { std::filesystem::remove_all(folder); }

    std::filesystem::path write(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories((folder / name).parent_path());
        std::ofstream(folder / name) << text;
        return folder / name;
    }

    /// Every job that a test reads must also come back whole from its own text.
    study::Job read_file(const std::filesystem::path& path, const Overrides& overrides = {}) const {
        study::Job job = read_job(path, overrides, models);
        const study::Job again = parse_job(job.text, job.name, models);
        EXPECT_EQ(again.text, job.text);
        EXPECT_EQ(again.centre, job.centre);
        EXPECT_EQ(again.attributes, job.attributes);
        EXPECT_EQ(again.request.channels, job.request.channels);
        EXPECT_EQ(again.model->fingerprint(), job.model->fingerprint());
        EXPECT_EQ(again.config.folder, job.config.folder);
        return job;
    }

    /// `text` follows the line that names base.toml, so its first line is line 2.
    study::Job read(const std::string& text, const Overrides& overrides = {}) const {
        return read_file(write("job.toml", "config = \"base.toml\"\n" + text), overrides);
    }

    void expect_refusal(const std::string& text, const std::string& message, const Overrides& overrides = {}) const {
        EXPECT_THAT([&] { read(text, overrides); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(message)))
            << text;
    }

    static std::unique_ptr<Model> make(const Config& config) { return std::make_unique<NamesOnly>(config); }

    std::filesystem::path folder;
    std::vector<ModelType> models{{"decays", {"decays", "particles"}, make},
                                  {"program", {"command", "channels"}, make}};
};

}  // namespace pqscan::input
