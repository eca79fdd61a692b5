// The unit disc in five cells that point different ways, and with -3 the cylinder of height 1 over
// it. At second order its rim is four parabolas, so its area is 2 + 8 (sqrt(2) - 1) / 3. The wheel-*
// meshes come from Gmsh 4.8 with -order 2; those of 8 and 20 nodes have Mesh.SecondOrderIncomplete.
DefineConstant[ solid = 1 ];
Point(9) = {0, 0, 0};
For i In {0:3}
  Point(1 + i) = {Cos(i * Pi / 2), Sin(i * Pi / 2), 0};
  Point(5 + i) = {0.4 * Cos(i * Pi / 2), 0.4 * Sin(i * Pi / 2), 0};
EndFor
For i In {0:3}
  Circle(1 + i) = {1 + i, 9, 1 + (i + 1) % 4};
  Line(5 + i) = {5 + i, 5 + (i + 1) % 4};
  Line(9 + i) = {5 + i, 1 + i};
EndFor
Curve Loop(1) = {9, 1, -10, -5}; Curve Loop(2) = {2, -11, -6, 10};
Curve Loop(3) = {7, 12, -3, -11}; Curve Loop(4) = {-8, 12, 4, -9}; Curve Loop(5) = {5, 6, 7, 8};
For i In {1:5}
  Plane Surface(i) = {i};
EndFor
Transfinite Curve{1:12} = 2; Transfinite Surface{1:5}; Recombine Surface{1:5};
If (solid)
  Extrude {0, 0, 1} { Surface{1:5}; Layers{1}; Recombine; }
  Physical Volume(1) = {1:5};
Else
  Physical Surface(1) = {1:5};
  Physical Curve("rim", 2) = {1:4};
EndIf
