"""The one table that holds a splat scene, a set of anchors or a plain point cloud."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gauspcc._arrays import as_array, as_points
from gauspcc.errors import ArgumentError, DataError


class Attachment(NamedTuple):
    """Part of a source file that is not a column, such as a PLY's faces."""

    name: str
    data: bytes
    refers_to_rows: bool


class Splats(NamedTuple):
    """A 3DGS scene as trainers hold it, before any activation."""

    positions: NDArray[Any]
    """(N, 3)"""
    scales: NDArray[np.float32]
    """(N, 3) logarithms, or (N, 2) for 2DGS."""
    rotations: NDArray[np.float32]
    """(N, 4): w, x, y, z."""
    opacities: NDArray[np.float32]
    """(N,) logits."""
    sh: NDArray[np.float32]
    """(N, K, 3) with K of 1, 4, 9, 16 or 25; the first is f_dc."""


class Cloud:
    """Named columns of equal length, called as in a PLY file; x, y and z are among them."""

    def __init__(
        self,
        columns: Mapping[str, ArrayLike],
        comments: Iterable[str] = (),
        attachments: Iterable[tuple[str, bytes, bool]] = (),
    ) -> None:
        self.columns = {name: as_array(values, name) for name, values in columns.items()}
        self.comments = [comments] if isinstance(comments, str) else list(comments)
        self.attachments = [Attachment(*attachment) for attachment in attachments]
        for text in (*self.columns, *self.comments, *(each.name for each in self.attachments)):
            if not isinstance(text, str):
                raise ArgumentError(f"a name or a comment must be a str, not {text!r}")
        for name, data, _ in self.attachments:
            if not isinstance(data, bytes):
                raise ArgumentError(f"attachment {name!r} must be bytes, not {type(data).__name__}")

    def __len__(self) -> int:
        return len(self.columns["x"])

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __repr__(self) -> str:
        return f"<Cloud with {len(self.columns)} columns: {' '.join(self.columns)}>"

    @property
    def positions(self) -> NDArray[Any]:
        """A copy of x, y and z, of shape (N, 3)."""
        return np.stack([self.columns[axis] for axis in "xyz"], axis=1)

    @classmethod
    def from_splats(
        cls,
        positions: ArrayLike,
        scales: ArrayLike,
        rotations: ArrayLike,
        opacities: ArrayLike,
        sh: ArrayLike,
    ) -> "Cloud":
        """From the arrays that `Splats` describes. All but the positions become float32."""
        xyz = as_points(positions)

        def checked(values: ArrayLike, name: str, *shapes: tuple[int, ...]) -> NDArray[np.float32]:
            array = as_array(values, name)
            allowed = [(len(xyz), *shape) for shape in shapes]
            if array.shape not in allowed:
                listed = " or ".join(map(str, allowed))
                raise ArgumentError(f"{name} must have the shape {listed}, not {array.shape}")
            return array.astype(np.float32, copy=False)

        def numbered(prefix: str, columns: Iterable[NDArray[Any]]) -> dict[str, NDArray[Any]]:
            return {f"{prefix}_{i}": column for i, column in enumerate(columns)}

        colours = checked(sh, "sh", *((k * k, 3) for k in range(1, 6))).transpose(2, 1, 0)
        return cls(
            dict(zip("xyz", xyz.T, strict=True))
            | numbered("f_dc", colours[:, 0])
            | numbered("f_rest", (column for channel in colours for column in channel[1:]))
            | {"opacity": checked(opacities, "opacities", (), (1,)).reshape(-1)}
            | numbered("scale", checked(scales, "scales", (3,), (2,)).T)
            | numbered("rot", checked(rotations, "rotations", (4,)).T)
        )

    def splats(self) -> Splats:
        """Copies of a 3DGS scene's columns, as arrays."""

        def numbered(prefix: str, count: int) -> list[NDArray[Any]]:
            return [column(f"{prefix}_{i}") for i in range(count)]

        def column(name: str) -> NDArray[Any]:
            if name not in self.columns:
                raise DataError(f"the cloud is not a 3DGS scene: it has no column {name!r}")
            return self.columns[name]

        rest = numbered("f_rest", sum(name.startswith("f_rest_") for name in self.columns))
        if len(rest) not in [3 * (k * k - 1) for k in range(1, 6)]:
            raise DataError(f"the cloud is not a 3DGS scene: it has {len(rest)} f_rest columns")
        count = len(rest) // 3
        channels = [
            [dc, *rest[i * count : (i + 1) * count]] for i, dc in enumerate(numbered("f_dc", 3))
        ]
        return Splats(
            self.positions,
            np.stack(numbered("scale", 3 if "scale_2" in self.columns else 2), axis=1),
            np.stack(numbered("rot", 4), axis=1),
            column("opacity").copy(),
            np.ascontiguousarray(np.array(channels).transpose(2, 1, 0)),
        )


def as_cloud(cloud: "Cloud | Mapping[str, ArrayLike]") -> Cloud:
    """Checked afresh, as the columns of a Cloud may have been replaced."""
    if isinstance(cloud, Cloud):
        return Cloud(cloud.columns, cloud.comments, cloud.attachments)
    if not isinstance(cloud, Mapping):
        raise ArgumentError(f"expected a Cloud or a dict of columns, not {type(cloud).__name__}")
    return Cloud(cloud)
