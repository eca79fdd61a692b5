// The source of the layers.* meshes: [0, 2] x [0, 1] in 4 x 2 cells. The materials are 1 (x < 1)
// and 2; the boundaries are 1 (x = 0), 2 (x = 2) and 3.
Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {2, 0, 0};
Point(4) = {2, 1, 0}; Point(5) = {1, 1, 0}; Point(6) = {0, 1, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 5};
Line(5) = {5, 6}; Line(6) = {6, 1}; Line(7) = {2, 5};
Curve Loop(1) = {1, 7, 5, 6}; Plane Surface(1) = {1};
Curve Loop(2) = {2, 3, 4, -7}; Plane Surface(2) = {2};
Transfinite Curve{1:7} = 3; Transfinite Surface{1, 2}; Recombine Surface{1, 2};
Physical Curve("left end", 1) = {6}; Physical Curve("right end", 2) = {3};
Physical Curve("sides", 3) = {1, 2, 4, 5};
Physical Surface("soft", 1) = {1}; Physical Surface("stiff", 2) = {2};
