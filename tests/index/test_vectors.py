import numpy as np
import pytest

from cingulum.index.vectors import dots


@pytest.mark.parametrize(("rows", "others", "width"), [(60, 40, 384), (1, 3, 5), (3, 1, 1), (0, 2, 5), (2, 2, 0)])
def test_dots_is_the_product_with_the_transpose(rows, others, width):
    chance = np.random.default_rng(0)
    left, right = chance.random((rows, width), np.float32), chance.random((width, others), np.float32)
    np.testing.assert_allclose(dots(left, right.T), left @ right, rtol=1e-5, strict=True)
