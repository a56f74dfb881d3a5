"""A sparse array's interface. It lists its entries, and does arithmetic on the dense array."""

from functools import cached_property
from typing import Any, Self

import numpy as np


class csr_array:
    def __init__(self, entries: Any, shape: tuple[int, int], dtype: Any = None) -> None:
        """`entries` is (values, (rows, columns)). Those at one place add up."""
        self.values, self.shape = np.asarray(entries[0], dtype), shape
        self.rows, self.columns = (np.asarray(places, np.intp) for places in entries[1])

    @cached_property
    def _dense(self) -> Any:
        dense = np.zeros(self.shape, self.values.dtype)
        np.add.at(dense, (self.rows, self.columns), self.values)
        return dense

    def toarray(self) -> Any:
        return self._dense

    def asformat(self, format: str = "csr") -> Self:
        return self

    tocsr = asformat

    @property
    def T(self) -> "csr_array":
        return _sparse(self._dense.T)

    @property
    def indices(self) -> Any:
        return self._dense.nonzero()[1]

    @property
    def indptr(self) -> Any:
        return np.concatenate([[0], np.count_nonzero(self._dense, axis=1).cumsum()])

    def sum(self, axis: int) -> Any:
        return self._dense.sum(axis)

    def __getitem__(self, rows: Any) -> "csr_array":
        return _sparse(self._dense[rows])

    def __add__(self, other: "csr_array") -> "csr_array":
        return _sparse(self._dense + other._dense)

    def __sub__(self, other: "csr_array") -> "csr_array":
        return _sparse(self._dense - other._dense)

    def __mul__(self, other: "csr_array") -> "csr_array":
        return _sparse(self._dense * other._dense)

    def __matmul__(self, other: Any) -> Any:
        if isinstance(other, csr_array):
            return _sparse(self._dense @ other._dense)
        return self._dense @ other


coo_array = csr_array


def _sparse(dense: Any) -> csr_array:
    places = dense.nonzero()
    return csr_array((dense[places], places), dense.shape)


def diags_array(entries: Any, format: str, dtype: Any) -> csr_array:
    return _sparse(np.diag(entries).astype(dtype))
