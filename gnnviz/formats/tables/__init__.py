"""Edge lists, adjacency lists, matrices and node tables, as text or in a workbook."""
