// Two unit cubes side by side along x, of one cell each. The blocks-* meshes come from Gmsh 4.8:
//   gmsh -3 blocks.geo -format msh22|msh41 [-bin]
// blocks-all.msh adds -save_all -save_parametric, and blocks.inp has -format inp.
Point(1) = {0, 0, 0};
Extrude {0, 1, 0} { Point{1}; Layers{1}; }
Extrude {0, 0, 1} { Curve{1}; Layers{1}; Recombine; }
a[] = Extrude {1, 0, 0} { Surface{5}; Layers{1}; Recombine; };
b[] = Extrude {1, 0, 0} { Surface{a[0]}; Layers{1}; Recombine; };
Physical Volume("left", 1) = {a[1]};
Physical Volume("right", 2) = {b[1]};
Physical Volume("both", 3) = {a[1], b[1]};
Physical Surface("inlet", 4) = {5};
Physical Surface("between", 5) = {a[0]};
Physical Surface("ends", 6) = {5, -b[0]};
Physical Surface("lid, côté", 7) = {a[2], -b[2]};
