# Configures without an error if Lobatto's own search would find deal.II.
cmake_minimum_required(VERSION 3.18)
find_package(deal.II 9.4 REQUIRED HINTS $ENV{DEAL_II_DIR})
project(find_deal_ii NONE)
