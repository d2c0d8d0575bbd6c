! The calls of docs/export.md around one advection step, on a host's (x, y and z, variable) arrays.
subroutine around_advection(nx, rows, chem, density, outflow, carried) bind(c)
  use, intrinsic :: iso_c_binding, only: c_int
  use superspecies_codec
  implicit none
  integer(c_int), value :: nx, rows
  real(superspecies_kind) :: chem(nx, rows, n_variables), carried(nx, rows, n_superspecies)
  real(superspecies_kind) :: density(nx, rows), outflow(nx, rows)
  integer :: j

  do j = 1, rows
    call superspecies_compress(chem(:, j, :), density(:, j), carried(:, j, :))
  end do
  do j = 1, rows
    call superspecies_decompress(carried(:, j, :), density(:, j), outflow(:, j), chem(:, j, :))
  end do
end subroutine around_advection
