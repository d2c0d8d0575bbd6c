! A ring of cells with upwind advection of mixing ratios, in air whose density changes each step.
program host_loop
  use superspecies_codec
  implicit none
  integer, parameter :: wp = superspecies_kind
  integer :: cells, steps, step, i, unit
  real(wp), allocatable :: variables(:, :), carried(:, :), density(:, :), outflow(:)

  open (newunit=unit, file='in.bin', access='stream', status='old')
  read (unit) cells, steps
  allocate (variables(cells, n_variables), carried(cells, n_superspecies))
  allocate (density(cells, 0:steps), outflow(cells))
  read (unit) variables, density, outflow
  close (unit)

  open (newunit=unit, file='out.bin', access='stream', status='replace')
  do step = 1, steps
    call superspecies_compress(variables, density(:, step - 1), carried)
    do i = 1, n_superspecies
      carried(:, i) = (1 - outflow) * carried(:, i) + outflow * cshift(carried(:, i), -1)
    end do
    if (maxval(abs(density(:, step) - density(:, step - 1))) > 0) then
      call superspecies_decompress(carried, density(:, step), outflow, variables, density(:, step - 1))
    else
      call superspecies_decompress(carried, density(:, step), outflow, variables)
    end if
  end do
  write (unit) variables
  close (unit)
  print '(a)', (trim(variable_names(i)), i=1, n_variables)
end program host_loop
