! A stand-alone calculation of the kind that a group already has: it reads a namelist and prints numbers.
!
! The rate of a decay into a resonance and a meson, with the resonance's mass omega spread by a Breit-Wigner:
!   dBR/domega = coupling**2 * flavour * (mass * width / pi) * 2 omega / ((omega**2 - mass**2)**2 + (mass * width)**2)
program decay
    use, intrinsic :: iso_fortran_env, only: dp => real64, error_unit
    implicit none

    real(dp), parameter :: pi = acos(-1.0_dp)
    character(len=16) :: channel
    real(dp) :: coupling, mass, width, theta_c, omega_from, omega_to
    real(dp) :: flavour, rate, error
    namelist /card/ channel, coupling, mass, width, theta_c, omega_from, omega_to

    read (*, nml=card)
    select case (channel)
    case ('Dpi')
        flavour = cos(theta_c)**2
    case ('DK')
        flavour = sin(theta_c)**2
    case default
        write (error_unit, '(2a)') 'unknown channel ', trim(channel)
        error stop 1
    end select

    rate = simpson(4000)
    error = abs(rate - simpson(2000))
    print '(a, 2d24.15)', 'BR', rate, error
    print '(a, 2d24.15)', 'dBR_domega', rate/(omega_to - omega_from), error/(omega_to - omega_from)

contains

    real(dp) function spectrum(omega)
        real(dp), intent(in) :: omega
        spectrum = coupling**2*flavour*(mass*width/pi)*2*omega/((omega**2 - mass**2)**2 + (mass*width)**2)
    end function

    real(dp) function simpson(steps)
        integer, intent(in) :: steps
        real(dp) :: step
        integer :: i
        step = (omega_to - omega_from)/steps
        simpson = spectrum(omega_from) + spectrum(omega_to)
        do i = 1, steps - 1
            simpson = simpson + merge(4, 2, mod(i, 2) == 1)*spectrum(omega_from + i*step)
        end do
        simpson = simpson*step/3
    end function

end program
