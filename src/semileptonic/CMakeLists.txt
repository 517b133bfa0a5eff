pqscan_library(semileptonic
    SOURCES inputs.cpp models.cpp stage.cpp
        form_factors/basis.cpp form_factors/spin_symmetry.cpp form_factors/z_expansion.cpp
        form_factors/z_expansion_model.cpp
        decay/amplitudes.cpp decay/bilinear.cpp decay/decay.cpp decay/observables.cpp decay/q2_rule.cpp
        decay/rare_decay_model.cpp decay/wilson.cpp decay/zeros.cpp
        perturbative/assembly.cpp perturbative/convolution.cpp perturbative/kernels.cpp perturbative/pqcd_model.cpp
    USES pqscan_model pqscan_pqcd Boost::headers GSL::gsl)
